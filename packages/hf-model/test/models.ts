import { mkdirSync, mkdtempDisposableSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { Random } from "@xinci/core";
import { decodeSafetensors, encodeFloats, encodeSafetensorsHeader, viewBytes } from "@xinci/io";
import { afterAll } from "vitest";

const root = mkdtempDisposableSync(join(tmpdir(), "hf-model-"));
afterAll(() => root.remove());

export const createDirectory = () => mkdtempSync(join(root.path, "case-"));

export function createTensor(name, shape, dtype = "F32", seed = name) {
  const random = new Random(seed);
  const values = Array.from({ length: shape.reduce((a, b) => a * b) }, () => random.nextNormal());
  return { name, shape, dtype, bytes: encodeFloats(values, dtype) };
}

export const createIntegerTensor = (name, shape, dtype, data) => ({
  name,
  shape,
  dtype,
  bytes: viewBytes(data),
});

export function encodeTensors(tensors) {
  const header = encodeSafetensorsHeader(
    tensors.map((tensor) => ({ ...tensor, byteLength: tensor.bytes.length })),
    { format: "pt" },
  );
  return Buffer.concat([header, ...tensors.map(({ bytes }) => bytes)]);
}

/** Writes strings and bytes as they are, arrays in .safetensors files as tensors, and other values as JSON. */
export function writeFiles(files, directory = createDirectory()) {
  for (const [name, content] of Object.entries(files)) {
    if (content === undefined) continue;
    const isRaw = typeof content === "string" || ArrayBuffer.isView(content);
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(
      join(directory, name),
      isRaw ? content : name.endsWith(".safetensors") ? encodeTensors(content) : JSON.stringify(content),
    );
  }
  return directory;
}

export const readJsonFile = (directory, name) => JSON.parse(readFileSync(join(directory, name), "utf8"));

/** A tensor's rows as arrays. */
export function readRows(directory, name, file = "model.safetensors") {
  const { shape, data } = decodeSafetensors(readFileSync(join(directory, file)), file).weights.get(name);
  const rowLength = data.length / shape[0];
  return Array.from({ length: shape[0] }, (_, row) => [
    ...data.subarray(row * rowLength, (row + 1) * rowLength),
  ]);
}

export function createTokenize(json) {
  const tokenizer = new Tokenizer(json, {});
  return (text) => tokenizer.encode(text, { add_special_tokens: false }).ids;
}

const indexTokens = (tokens) => Object.fromEntries(tokens.map((token, id) => [token, id]));
const BASE_FIELDS = { added_tokens: [], normalizer: null, post_processor: null };
const CHARACTERS = [..."我们用内卷了的国烟站"];
const LETTERS = [..."abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"];

export function createWordPiece(words = CHARACTERS) {
  const vocab = indexTokens(["[UNK]", ...words, ...LETTERS, ...LETTERS.map((letter) => `##${letter}`)]);
  return {
    ...BASE_FIELDS,
    normalizer: { type: "BertNormalizer", clean_text: true, handle_chinese_chars: true, lowercase: true },
    pre_tokenizer: { type: "BertPreTokenizer" },
    model: { type: "WordPiece", vocab, unk_token: "[UNK]", continuing_subword_prefix: "##" },
    decoder: { type: "WordPiece", prefix: "##" },
  };
}

export function createUnigram(words = CHARACTERS) {
  const metaspace = { type: "Metaspace", replacement: "▁", prepend_scheme: "always" };
  return {
    ...BASE_FIELDS,
    pre_tokenizer: { type: "Sequence", pretokenizers: [{ type: "WhitespaceSplit" }, metaspace] },
    model: {
      type: "Unigram",
      unk_id: 0,
      vocab: ["<unk>", "▁", ...words, ...LETTERS].map((piece) => [piece, -8]),
    },
    decoder: metaspace,
  };
}

/** GPT-2's alphabet: printable bytes stand for themselves, and the others for code points from 256 on. */
export function createByteLevelBpe() {
  let nextCodePoint = 256;
  const isPrintable = (byte) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  const alphabet = Array.from({ length: 256 }, (_, byte) =>
    String.fromCodePoint(isPrintable(byte) ? byte : nextCodePoint++),
  );
  const byteLevel = { type: "ByteLevel", add_prefix_space: false, use_regex: true };
  return {
    ...BASE_FIELDS,
    added_tokens: [{ id: 257, content: "<|end|>", special: true, normalized: false }],
    pre_tokenizer: byteLevel,
    model: { type: "BPE", vocab: indexTokens([...alphabet, "od"]), merges: [["o", "d"]], unk_token: null },
    decoder: byteLevel,
  };
}

export function countTokens({ model, added_tokens }) {
  return Object.keys(model.vocab).length + added_tokens.length;
}
