import type { WordText } from "@xinci/aggregator";
import { hasLetter, computeMeanVector, splitSubwords, scaleToNorm, type Vocabulary } from "@xinci/lexicon";
import { tag } from "@xinci/text";

/** A longer text is truncated to this many tokens around the first occurrence of its word. */
export const MAX_TOKENS = 128;

/** A character, or a word with its POS tag. Equal tokens from one call of `tokenizeTexts` are the same object. */
export interface Token {
  /** The character or the POS tag, which selects the learned embedding. */
  symbol: string;
  /** From the table, if it has one. */
  vector?: Float32Array;
}

export interface TokenizedText {
  characters: Token[];
  /** `undefined` represents the out-of-vocabulary word. */
  tokens: (Token | undefined)[];
  /** Whether the table contains any word of the text, other than punctuation. */
  hasKnownWord: boolean;
}

/** Segments and tags script-folded texts, and looks up their vectors, never that of the target word. */
export function tokenizeTexts(texts: readonly WordText[], vocabulary: Vocabulary): TokenizedText[] {
  const distinctTokens = new Map<string, Token>();

  /** For a token that is not in the table, returns the mean of the table's words within it. */
  function lookUpVector(token: string): Float32Array | undefined {
    const entry = vocabulary.lookUp(token);
    if (entry) return entry.vector;
    const parts = vocabulary
      .segment(token)
      .flatMap(({ known }) => (known ? [scaleToNorm(known.vector)] : []));
    return parts.length > 0 ? computeMeanVector(parts) : undefined;
  }

  return texts.map(({ word, text }) => {
    const characters = splitSubwords(word).map((symbol) =>
      symbol === word
        ? { symbol }
        : distinctTokens.getOrInsertComputed(`character ${symbol}`, () => ({
            symbol,
            vector: vocabulary.lookUp(symbol)?.vector,
          })),
    );
    let hasKnownWord = false;
    const tokens = tag(text, { keep: word })
      .filter((tagged) => tagged.word.trim())
      .map((tagged) => {
        if (tagged.word === word) return undefined;
        const token = distinctTokens.getOrInsertComputed(`${tagged.tag}/${tagged.word}`, () => ({
          symbol: tagged.tag,
          vector: lookUpVector(tagged.word),
        }));
        hasKnownWord ||= token.vector !== undefined && hasLetter(tagged.word);
        return token;
      });
    if (!tokens.includes(undefined)) tokens.unshift(undefined);
    const start = Math.max(
      0,
      Math.min(tokens.indexOf(undefined) - MAX_TOKENS / 2, tokens.length - MAX_TOKENS),
    );
    return { characters, tokens: tokens.slice(start, start + MAX_TOKENS), hasKnownWord };
  });
}
