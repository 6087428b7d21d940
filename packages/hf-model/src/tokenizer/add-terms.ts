import type { ModelTokenizer } from "./model-tokenizer.ts";
import type { AddedToken, TokenizerJson, UnigramPiece } from "./schema.ts";

/** Higher than the score of any trained piece, and negative so that one long term outscores two shorter ones. */
const TERM_SCORE = -1;
/** The score of a piece that only reserves the id of an added token, and must never be selected as a piece. */
const PLACEHOLDER_SCORE = -1000;
/** Without word boundaries, a Latin term of up to this many characters would match inside unrelated words. */
const MAX_SHORT_TERM_LENGTH = 6;

const HAN = /\p{Script=Han}/u;
const NON_HAN_LETTER_AT_EDGE = /^[[\p{L}\p{N}]--\p{Script=Han}]|[[\p{L}\p{N}]--\p{Script=Han}]$/v;

export interface TokenizerExtension {
  json: TokenizerJson;
  /** The terms in the order of their ids, which start at the old `tokenizer.size`. */
  terms: string[];
  /** Those of the new tokens that are in `json.added_tokens`; the others are Unigram pieces. */
  addedTokens: AddedToken[];
  /** Terms that stay split where they touch a Chinese character, which counts as part of the same word. */
  termsNeedingSpaces: string[];
}

/**
 * An added token splits the text, after which SentencePiece inserts a spurious "▁". A piece in the Unigram model does
 * not, and is tokenized like the model's own Chinese words. It cannot be restricted to word boundaries, however.
 */
function canBeUnigramPiece(tokenizer: ModelTokenizer, term: string): boolean {
  return (
    tokenizer.type === "Unigram" && HAN.test(term) && !/\s/.test(term) && tokenizer.countPreTokens(term) === 1
  );
}

/** Appends one token per term. No existing token or merge changes, so text without the terms tokenizes as before. */
export function addTerms(tokenizer: ModelTokenizer, terms: readonly string[]): TokenizerExtension {
  const { json } = tokenizer;
  const { piece: pieceTerms = [], added: addedTerms = [] } = Object.groupBy(terms, (term) =>
    canBeUnigramPiece(tokenizer, term) ? "piece" : "added",
  );
  // A normalizer that prepends "▁" would restrict a normalized token to the start of a word.
  const normalized = tokenizer.normalize("a") === "a";
  const separatesHan = normalized && /\s/.test(tokenizer.normalize("a汉"));
  const requiresBoundaries = (term: string) =>
    NON_HAN_LETTER_AT_EDGE.test(term) &&
    (separatesHan || (!HAN.test(term) && term.length <= MAX_SHORT_TERM_LENGTH));
  const addedTokens = addedTerms.map((content, index) => ({
    id: tokenizer.size + pieceTerms.length + index,
    content,
    single_word: requiresBoundaries(content),
    lstrip: false,
    rstrip: false,
    normalized,
    special: false,
  }));

  let { vocab } = json.model;
  if (Array.isArray(vocab) && pieceTerms.length > 0) {
    // A piece's id is its index, so the added tokens that follow the old pieces need pieces too.
    const pieceCount = vocab.length;
    vocab = [
      ...vocab,
      ...json.added_tokens
        .filter(({ id }) => id >= pieceCount)
        .map(({ content }): UnigramPiece => [content, PLACEHOLDER_SCORE]),
      ...pieceTerms.map((term): UnigramPiece => [tokenizer.normalize(term).replace(/^▁/, ""), TERM_SCORE]),
    ];
  }
  return {
    json: { ...json, added_tokens: [...json.added_tokens, ...addedTokens], model: { ...json.model, vocab } },
    terms: [...pieceTerms, ...addedTerms],
    addedTokens,
    termsNeedingSpaces: separatesHan ? [] : addedTerms.filter(requiresBoundaries),
  };
}
