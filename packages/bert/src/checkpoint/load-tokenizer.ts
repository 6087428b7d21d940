import { readFile } from "node:fs/promises";
import { XinciError } from "@xinci/io";
import {
  BertTokenizer,
  DEFAULT_SPECIAL_TOKENS,
  tokenizerFilesSchema,
  type TokenizerFiles,
} from "../tokenizer.ts";
import { findModelFile, requireModelFile, type OnProgress } from "./model-files.ts";
import { readJson } from "./read-json.ts";

const { definition: definitionSchema, options: optionsSchema } = tokenizerFilesSchema.shape;

/** Builds the tokenizer.json that transformers derives from a vocab.txt, which has one token per line. */
function createWordPieceDefinition(
  vocabularyText: string,
  options: TokenizerFiles["options"],
): TokenizerFiles["definition"] {
  const tokens = vocabularyText.replace(/\r?\n$/, "").split(/\r?\n/);
  const vocab = Object.fromEntries(tokens.map((token, id) => [token, id]));
  const getSpecialToken = (key: keyof typeof DEFAULT_SPECIAL_TOKENS) =>
    options[key] ?? DEFAULT_SPECIAL_TOKENS[key][0];
  const unk_token = getSpecialToken("unk_token");
  return {
    version: "1.0",
    added_tokens: (["pad_token", "unk_token", "cls_token", "sep_token", "mask_token"] as const)
      .map(getSpecialToken)
      .filter((content) => Object.hasOwn(vocab, content))
      .map((content) => ({
        id: vocab[content],
        content,
        single_word: false,
        lstrip: false,
        rstrip: false,
        normalized: false,
        special: true,
      })),
    normalizer: {
      type: "BertNormalizer",
      clean_text: true,
      handle_chinese_chars: true,
      strip_accents: null,
      lowercase: true,
    },
    pre_tokenizer: { type: "BertPreTokenizer" },
    model: {
      type: "WordPiece",
      vocab,
      unk_token,
      continuing_subword_prefix: "##",
      max_input_chars_per_word: 100,
    },
    post_processor: {
      type: "BertProcessing",
      cls: [getSpecialToken("cls_token"), vocab[getSpecialToken("cls_token")]],
      sep: [getSpecialToken("sep_token"), vocab[getSpecialToken("sep_token")]],
    },
    decoder: { type: "WordPiece", prefix: "##", cleanup: true },
  };
}

/** Reads a model's tokenizer.json, or builds it from vocab.txt, and applies tokenizer_config.json. */
export async function readTokenizerFiles(source: string, onProgress?: OnProgress): Promise<TokenizerFiles> {
  const optionsPath = await findModelFile(source, "tokenizer_config.json");
  const options = optionsPath ? await readJson(optionsPath, optionsSchema) : {};
  const definitionPath = await findModelFile(source, "tokenizer.json", onProgress);
  const definition = definitionPath
    ? await readJson(definitionPath, definitionSchema)
    : createWordPieceDefinition(
        new TextDecoder().decode(await readFile(await requireModelFile(source, "vocab.txt"))),
        options,
      );
  // As in transformers, do_lower_case overrides the normalizer's setting.
  if (definition.normalizer?.type === "BertNormalizer" && options.do_lower_case !== undefined) {
    definition.normalizer.lowercase = options.do_lower_case;
  }
  return { definition, options };
}

/** Loads the tokenizer of a BERT-family model. `source` is a directory or a hub id. */
export async function loadTokenizer(source: string, onProgress?: OnProgress): Promise<BertTokenizer> {
  const files = await readTokenizerFiles(source, onProgress);
  try {
    return new BertTokenizer(files);
  } catch (cause) {
    throw new XinciError(
      "TOKENIZER_INVALID",
      `The tokenizer of ${source} is invalid: ${(cause as Error).message}. Download it again, or choose another model.`,
      { details: { source }, cause },
    );
  }
}
