import { writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { DEFAULT_BACKBONE, loadBert, requireModelFile } from "@xinci/bert";
import type { Precision } from "@xinci/core/train";
import { readGlossary } from "@xinci/text";
import { runPeer } from "./harness.ts";

export const RUN_COUNT = 3;
/** A peer encodes once with each batch size, and its fastest time is reported. */
const BATCH_SIZES = [32, 16, 8];
/** Short enough that neither side truncates a text. */
const MAX_CHARACTER_COUNT = 100;

export interface EncodingRun {
  seconds: number;
  vectors: ArrayLike<number>[];
}

/** Downloads bert-base-chinese if necessary, and returns its local directory. */
export async function locateBackbone(): Promise<string> {
  await loadBert(DEFAULT_BACKBONE, { layers: 1 });
  return dirname(await requireModelFile(DEFAULT_BACKBONE, "config.json"));
}

/** Reads `count` held-out words with one definition each, sorted by length so that the peers pad as little as xinci. */
export async function readDefinedWords(
  dataDirectory: string,
  count: number,
): Promise<[word: string, definition: string][]> {
  return (await readGlossary(join(dataDirectory, "heldout", "dev.tsv")))
    .map(({ word, definitions }): [string, string] => [word, definitions[0]])
    .filter(([, definition]) => definition.length <= MAX_CHARACTER_COUNT)
    .slice(0, count)
    .sort(([, a], [, b]) => a.length - b.length);
}

/** Writes the input of bert_speed.py or bert_transformers.mjs, and returns its path. */
export async function writePeerJob(directory: string, job: object): Promise<string> {
  const path = join(directory, "job.json");
  await writeFile(
    path,
    JSON.stringify({ ...job, runCount: RUN_COUNT, batchSizes: BATCH_SIZES }, (_, value) =>
      ArrayBuffer.isView(value) ? [...(value as Int32Array)] : value,
    ),
  );
  return path;
}

export async function encodeWithTransformers(
  directory: string,
  job: { checkpoint: string; layers: number; sentences: (string | [string, string])[] },
) {
  const runs = await runPeer<Record<Precision, EncodingRun>>("bert_speed.py", [
    await writePeerJob(directory, job),
  ]);
  return {
    runs,
    peerSeconds: {
      "transformers, float32": runs.float32.seconds,
      "transformers, bfloat16": runs.bfloat16.seconds,
    },
  };
}
