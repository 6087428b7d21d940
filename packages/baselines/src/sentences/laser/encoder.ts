import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { openOnnx, padSequences, unstackRows } from "@xinci/core";
import { exportOnnx } from "@xinci/core/onnx";
import {
  createBatchingEncoder,
  DEFAULT_MAX_TOKENS,
  readJson,
  readTensors,
  type SentenceEncoder,
} from "@xinci/bert";
import { XinciError } from "@xinci/io";
import { segment } from "@xinci/text";
import { z } from "zod";
import { createBpeSplitter } from "./bpe.ts";
import { createLaserNetwork } from "./network.ts";

const FILES = ["model.safetensors", "dictionary.json", "93langs.fcodes", "93langs.fvocab"];
/** Longer words are truncated, because BPE merging is quadratic in the word's length. */
const MAX_WORD_LENGTH = 100;

const dictionarySchema = z.object({ "</s>": z.int(), "<unk>": z.int() }).catchall(z.int().nonnegative());

/** Reads a fastBPE file. Each line has `fieldCount` fields, of which the last is a count. */
async function readFastBpeFile(path: string, fieldCount: number): Promise<string[][]> {
  const lines = new TextDecoder()
    .decode(await readFile(path))
    .trimEnd()
    .split(/\r?\n/);
  return lines.map((line, index) => {
    const fields = line.split(" ");
    if (fields.length === fieldCount && /^\d+$/.test(fields.at(-1)!)) return fields;
    throw new XinciError(
      "LASER_FILE_INVALID",
      `${path}, line ${index + 1}: expected ${fieldCount} space-separated fields, the last a count. Download the file again.`,
      { details: { file: path, line: index + 1 } },
    );
  });
}

/** LASER (Artetxe and Schwenk, 2019) for Chinese, from a directory with the user's own copy of its files. */
export async function laserEncoder(
  directory: string,
  { maxTokens = DEFAULT_MAX_TOKENS } = {},
): Promise<SentenceEncoder> {
  const missing = FILES.filter((file) => !existsSync(join(directory, file)));
  if (missing.length > 0) {
    throw new XinciError(
      "CHECKPOINT_FILE_MISSING",
      `${directory} lacks ${missing.join(", ")}. docs/methods/sentence-baselines.md describes how to convert LASER's files.`,
      { details: { source: directory, file: missing[0] } },
    );
  }
  const [weightsPath, dictionaryPath, codesPath, vocabularyPath] = FILES.map((file) => join(directory, file));
  const dictionary = new Map(Object.entries(await readJson(dictionaryPath, dictionarySchema)));
  const vocabulary = new Set((await readFastBpeFile(vocabularyPath, 2)).map(([token]) => token));
  const split = createBpeSplitter(await readFastBpeFile(codesPath, 3), (token) => vocabulary.has(token));
  const { network, weights } = createLaserNetwork(await readTensors(weightsPath), weightsPath);
  const predict = await openOnnx(exportOnnx(network, weights));

  const encode = (sentence: string) => {
    const words = segment(sentence)
      .map((word) => word.trim().toLowerCase().slice(0, MAX_WORD_LENGTH))
      .filter(Boolean);
    const tokens = [
      ...words
        .slice(0, maxTokens)
        .flatMap(split)
        .slice(0, maxTokens - 1),
      "</s>",
    ];
    return tokens.map((token) => dictionary.get(token) ?? dictionary.get("<unk>")!);
  };
  return createBatchingEncoder({ tokenizer: { encode }, maxTokens }, async (batch) => {
    const padded = padSequences(batch.map(({ ids }) => ids));
    return unstackRows(
      await predict({
        ...padded,
        rowIndices: { shape: padded.ids.shape, data: padded.ids.data.map((_, index) => index) },
      }),
    );
  });
}
