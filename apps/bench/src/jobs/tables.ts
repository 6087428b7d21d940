import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { trainTable, type Algorithm, type TableSettings } from "@xinci/baselines/tables";
import type { JobContext } from "@xinci/cell-runner";
import { segment, splitSentences } from "@xinci/text";
import { readTable, writeTable, type VectorTable } from "@xinci/vectors";
import { sampleCorpus } from "../data/data-source.ts";
import { getDataSource, type DataRef } from "../data/data-ref.ts";
import { defineJob } from "./define-job.ts";
import { FEATURES_FILE, TABLE_FILE } from "./files.ts";

const CORPUS_FILE = "corpus.txt";
const SENTENCE_ALGORITHMS: Algorithm[] = ["fasttext", "sent2vec"];

/** Segments the corpus once for all tables, and writes one sentence per line. */
export const segmentCorpus = defineJob(
  "cut corpus",
  1,
  async ({ data, share: fraction }: { data: DataRef; share: number }, { folder: directory }) => {
    await pipeline(
      async function* () {
        for await (const lines of sampleCorpus(getDataSource(data), fraction)) {
          yield lines
            .flatMap(splitSentences)
            .map((sentence) => `${segment(sentence).join(" ")}\n`)
            .join("");
        }
      },
      createWriteStream(join(directory, CORPUS_FILE)),
    );
  },
);

export const trainCorpusTable = defineJob(
  "train table",
  1,
  async (
    { algorithm, settings }: { algorithm: Algorithm; settings: Partial<TableSettings> },
    { folder: directory, needs },
  ) => {
    const files = [join(needs.corpus.folder, CORPUS_FILE)];
    const { table, features } = await trainTable(algorithm, { files, segmented: true }, settings);
    await writeTable(join(directory, TABLE_FILE), table);
    if (SENTENCE_ALGORITHMS.includes(algorithm)) await writeTable(join(directory, FEATURES_FILE), features());
  },
);

/** Loads the cell's `table` dependency, or the reference table if it has none. */
export function loadBaseTable(data: DataRef, needs: JobContext["needs"]): Promise<VectorTable> {
  return needs.table ? readTable(join(needs.table.folder, TABLE_FILE)) : getDataSource(data).loadTable();
}
