// Formats that store a bare matrix, .npy and .safetensors, with the words in a vocabulary file beside it.
import {
  ByteWindow,
  decodeFloats,
  getBytesPerElement,
  readFileBytes,
  SafetensorsReader,
  streamSafetensors,
  viewBytes,
  XinciError,
} from "@xinci/io";
import { addErrorContext, createInvalidTableError } from "../errors.ts";
import { checkWordBytes } from "../limits.ts";
import type { TableSource } from "../row-block.ts";
import { encodeNpyHeader, readNpyHeader } from "./npy-header.ts";
import type { RowCollector } from "./row-collector.ts";

const TENSOR_NAME = "embeddings";
/** Below the longest string that V8 can hold. */
const MAX_VOCABULARY_BYTES = 500e6;

/** The JSON array of words, in row order, that accompanies an .npy or .safetensors table. */
export function getVocabularyPath(tablePath: string): string {
  return `${tablePath}.vocab.json`;
}

export async function* readNpy(input: ByteWindow, rows: RowCollector, path: string): AsyncGenerator<void> {
  const gensimPath = JSON.stringify(path.replace(/(\.wv)?\.\w+\.npy$/, ""));
  const words = await readVocabulary(
    path,
    "a NumPy array",
    `If gensim saved it, convert its model with: python -c 'import gensim; m = gensim.utils.SaveLoad.load(${gensimPath}); getattr(m, "wv", m).save_word2vec_format("table.vec")'`,
  );
  yield* readMatrixRows(input, rows, words, await readNpyHeader(input));
}

export async function* readSafetensors(rows: RowCollector, path: string): AsyncGenerator<void> {
  const words = await readVocabulary(
    path,
    "a safetensors file",
    "If it holds a model's weights, give the model's directory.",
  );
  await using reader = await SafetensorsReader.open(path);
  const name = reader.tensors.size === 1 ? reader.tensors.keys().next().value! : TENSOR_NAME;
  const tensor = reader.tensors.get(name);
  if (!tensor)
    throw createInvalidTableError(
      `it has ${reader.tensors.size} tensors, and none is named "${TENSOR_NAME}".`,
    );
  yield* readMatrixRows(new ByteWindow(reader.streamBytes(name)), rows, words, tensor);
}

async function readVocabulary(
  tablePath: string,
  description: string,
  alternative: string,
): Promise<string[]> {
  const vocabularyFile = getVocabularyPath(tablePath);
  const createError = (message: string, cause?: unknown) =>
    new XinciError("TABLE_VOCABULARY", message, { details: { vocabularyFile }, cause });
  const bytes = await readFileBytes(vocabularyFile, { maxBytes: MAX_VOCABULARY_BYTES }).catch(
    (error: XinciError) => {
      if (error.code !== "FILE_NOT_FOUND") throw error;
      throw createError(
        `it is ${description}, which holds no words. Save them in row order as a JSON array in ${vocabularyFile}. ${alternative}`,
        error,
      );
    },
  );
  let words: unknown;
  try {
    words = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (cause) {
    throw createError(
      `${vocabularyFile} is not JSON in UTF-8. Save it as an array of words in row order.`,
      cause,
    );
  }
  if (Array.isArray(words) && words.every((word) => typeof word === "string")) return words;
  throw createError(
    `${vocabularyFile} is not a JSON array of strings. Save it as an array of words in row order.`,
  );
}

async function* readMatrixRows(
  input: ByteWindow,
  rows: RowCollector,
  words: string[],
  { dtype, shape }: { dtype: string; shape: number[] },
): AsyncGenerator<void> {
  if (shape.length !== 2 || !/^B?F(16|32|64)$/.test(dtype)) {
    throw createInvalidTableError(
      `it holds ${dtype} values of shape [${shape.join(", ")}]. A table is a two-dimensional array of floats.`,
    );
  }
  const [rowCount, dimension] = shape;
  if (words.length !== rowCount) {
    throw new XinciError(
      "TABLE_VOCABULARY",
      `it has ${rowCount} rows, but its vocabulary file has ${words.length} words. Write both files again.`,
      { details: { rowCount, wordCount: words.length } },
    );
  }
  rows.setShape(dimension, rowCount);
  const rowBytes = dimension * getBytesPerElement(dtype)!;
  while (rows.expectsMoreRows) {
    if (!(await input.fill(rowBytes))) throw rows.createTruncatedError();
    try {
      for (; rows.expectsMoreRows && input.bytes.length >= rowBytes; input.skip(rowBytes)) {
        const [word, bytes] = [words[rows.readCount], input.bytes.subarray(0, rowBytes)];
        checkWordBytes(Buffer.byteLength(word));
        rows.setValueBytes(dtype === "F32" ? bytes : viewBytes(decodeFloats(bytes, dtype)));
        rows.checkFinite(word);
        rows.addRow(word);
      }
    } catch (error) {
      throw addErrorContext(`row ${rows.row}`, error, { row: rows.row });
    }
    yield;
  }
}

/** The contents of the two files. `matrix` must be consumed first, because it collects the words. */
export function encodeMatrixFiles(
  source: TableSource,
  format: "npy" | "safetensors",
): { matrix: AsyncIterable<Uint8Array>; vocabulary: AsyncIterable<Uint8Array> } {
  const shape = [source.size, source.dimension];
  const vocabularyChunks: Buffer[] = [];
  async function* encodeValues(): AsyncGenerator<Uint8Array> {
    if (format === "npy") yield encodeNpyHeader(shape);
    for await (const { words, values } of source.blocks()) {
      if (words.length === 0) continue;
      const separator = vocabularyChunks.length === 0 ? "\n" : ",\n";
      vocabularyChunks.push(Buffer.from(separator + words.map((word) => JSON.stringify(word)).join(",\n")));
      yield viewBytes(values);
    }
  }
  async function* encodeVocabulary(): AsyncGenerator<Uint8Array> {
    yield* [Buffer.from("["), ...vocabularyChunks, Buffer.from("\n]\n")];
  }
  const chunks = encodeValues();
  return {
    matrix:
      format === "npy" ? chunks : streamSafetensors([{ name: TENSOR_NAME, dtype: "F32", shape, chunks }]),
    vocabulary: encodeVocabulary(),
  };
}
