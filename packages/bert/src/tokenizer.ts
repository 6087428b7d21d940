import { Tokenizer } from "@huggingface/tokenizers";
import { z } from "zod";
import type { TokenSequence } from "./batch.ts";

const specialTokenSchema = z
  .union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)])
  .optional();

export const tokenizerFilesSchema = z.object({
  /** tokenizer.json */
  definition: z.looseObject({ normalizer: z.looseObject({ type: z.string() }).nullable() }),
  /** The fields of tokenizer_config.json that affect encoding. */
  options: z.object({
    cls_token: specialTokenSchema,
    sep_token: specialTokenSchema,
    mask_token: specialTokenSchema,
    unk_token: specialTokenSchema,
    pad_token: specialTokenSchema,
    do_lower_case: z.boolean().optional(),
  }),
});

export type TokenizerFiles = z.infer<typeof tokenizerFilesSchema>;

/** The special tokens of BERT and of RoBERTa, which apply where tokenizer_config.json names none. */
export const DEFAULT_SPECIAL_TOKENS = {
  cls_token: ["[CLS]", "<s>"],
  sep_token: ["[SEP]", "</s>"],
  mask_token: ["[MASK]", "<mask>"],
  unk_token: ["[UNK]", "<unk>"],
  pad_token: ["[PAD]", "<pad>"],
};

/** BERT makes each ideograph a token. The library iterates over UTF-16 code units, and misses those above U+FFFF. */
const SUPPLEMENTARY_IDEOGRAPH =
  /[\u{20000}-\u{2a6df}\u{2a700}-\u{2b81f}\u{2b920}-\u{2ceaf}\u{2f800}-\u{2fa1f}]/gu;

export class BertTokenizer {
  readonly files: TokenizerFiles;
  readonly size: number;
  readonly cls: number;
  readonly sep: number;
  readonly mask: number;
  readonly #unknownId: number;
  readonly #tokenizer: Tokenizer;

  constructor(files: TokenizerFiles) {
    this.files = files;
    this.#tokenizer = new Tokenizer(files.definition, files.options);
    this.size = this.#tokenizer
      .get_vocab(true)
      .values()
      .reduce((size, id) => Math.max(size, id + 1), 0);
    this.cls = this.#getSpecialTokenId("cls_token");
    this.sep = this.#getSpecialTokenId("sep_token");
    this.mask = this.#getSpecialTokenId("mask_token");
    this.#unknownId = this.#getSpecialTokenId("unk_token");
  }

  /** The text's token ids, without [CLS] and [SEP]. */
  tokenize(text: string): number[] {
    const spacedText = this.files.definition.normalizer?.handle_chinese_chars
      ? text.replace(SUPPLEMENTARY_IDEOGRAPH, " $& ")
      : text;
    return this.#tokenizer.encode(spacedText, { add_special_tokens: false }).ids;
  }

  /** "[CLS] text [SEP]", truncated to `maxTokens` in total. */
  encode(text: string, maxTokens = Infinity): number[] {
    return [this.cls, ...this.tokenize(text).slice(0, maxTokens - 2), this.sep];
  }

  /** "[CLS] first [SEP] second [SEP]", truncated to `maxTokens` in total by shortening the longer text first. */
  encodePair(first: string, second: string, maxTokens = Infinity): Required<TokenSequence> {
    const [firstIds, secondIds] = [this.tokenize(first), this.tokenize(second)];
    const textBudget = maxTokens - 3;
    firstIds.splice(Math.max(textBudget - secondIds.length, Math.floor(textBudget / 2)));
    secondIds.splice(textBudget - firstIds.length);
    return {
      ids: [this.cls, ...firstIds, this.sep, ...secondIds, this.sep],
      secondSegmentStart: firstIds.length + 2,
    };
  }

  /** False if the text consists only of unknown tokens and punctuation. */
  hasKnownToken(text: string): boolean {
    return this.tokenize(text).some(
      (id) => id !== this.#unknownId && /[\p{L}\p{N}]/u.test(this.#tokenizer.id_to_token(id)!),
    );
  }

  #getSpecialTokenId(key: keyof typeof DEFAULT_SPECIAL_TOKENS): number {
    const configured = this.files.options[key];
    const candidates = configured ? [configured] : DEFAULT_SPECIAL_TOKENS[key];
    const id = candidates.map((token) => this.#tokenizer.token_to_id(token)).find((id) => id !== undefined);
    if (id === undefined) throw new Error(`its vocabulary lacks ${candidates[0]}`);
    return id;
  }
}
