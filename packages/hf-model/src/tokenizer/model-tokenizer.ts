import { Tokenizer } from "@huggingface/tokenizers";
import type { TokenizerJson } from "./schema.ts";

/** The tokens for a space in SentencePiece and in byte-level BPE. */
const SPACE_TOKEN = /^[▁Ġ ]+$/;

/** The tokenizer of any model, as tokenizer.json defines it. */
export class ModelTokenizer {
  readonly json: TokenizerJson;
  /** "WordPiece", "Unigram", "BPE" or "WordLevel". Old files do not store it. */
  readonly type: string;
  /** The number of tokens, including added ones. It is also the id of the next new token. */
  readonly size: number;
  /** False if some id below `size` has no token. */
  readonly hasContiguousIds: boolean;
  readonly #tokenizer: Tokenizer;
  readonly #unknownId: number | undefined;

  constructor(json: TokenizerJson) {
    const { model } = json;
    this.json = json;
    this.type =
      model.type ?? (Array.isArray(model.vocab) ? "Unigram" : "merges" in model ? "BPE" : "WordPiece");
    this.#tokenizer = new Tokenizer({ ...json, model: { ...model, type: this.type } }, {});
    const ids = new Set(Array.isArray(model.vocab) ? model.vocab.keys() : Object.values(model.vocab));
    for (const { id } of json.added_tokens) ids.add(id);
    this.size = ids.values().reduce((size, id) => Math.max(size, id + 1), 0);
    this.hasContiguousIds = ids.size === this.size;
    this.#unknownId =
      model.unk_id ?? (model.unk_token ? this.#tokenizer.token_to_id(model.unk_token) : undefined);
  }

  /** The text's token ids without special tokens, and without the tokens that only mark a word boundary. */
  tokenize(text: string): number[] {
    const { ids, tokens } = this.#tokenizer.encode(text, { add_special_tokens: false });
    return ids.filter((_, index) => !SPACE_TOKEN.test(tokens[index]));
  }

  /** `tokenize` without unknown tokens. */
  tokenizeKnown(text: string): number[] {
    return this.tokenize(text).filter((id) => id !== undefined && id !== this.#unknownId);
  }

  /** The id of the one known token that encodes the text, or undefined. */
  findSingleToken(text: string): number | undefined {
    const ids = this.tokenize(text);
    return ids.length === 1 && ids[0] !== this.#unknownId ? ids[0] : undefined;
  }

  normalize(text: string): string {
    return this.#tokenizer.normalizer?.normalize(text) ?? text;
  }

  /** The number of words into which the pre-tokenizer splits the text. A subword token never spans two. */
  countPreTokens(text: string): number {
    return (
      this.#tokenizer.pre_tokenizer?.pre_tokenize(this.normalize(text), { section_index: 0 }).length ?? 1
    );
  }

  /**
   * The id of each token that spells a word, in id order. Special tokens, WordPiece continuations and incomplete
   * UTF-8 sequences are excluded. Of the tokens that differ only by a leading space, the first is used.
   */
  listWords(): Map<string, number> {
    const specialIds = new Set(this.json.added_tokens.filter(({ special }) => special).map(({ id }) => id));
    const idByWord = new Map<string, number>();
    for (let id = 0; id < this.size; id++) {
      if (specialIds.has(id) || id === this.#unknownId || this.#tokenizer.id_to_token(id) === undefined)
        continue;
      const word = this.#tokenizer
        .decode([id], { clean_up_tokenization_spaces: false })
        .replace(/^▁/, "")
        .trim();
      const isContinuation = this.type === "WordPiece" && word.startsWith("##");
      if (word && !isContinuation && !/[\p{Cc}\ufffd]/u.test(word)) idByWord.getOrInsert(word, id);
    }
    return idByWord;
  }
}
