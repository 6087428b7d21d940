// Tasks that read sentence vectors. One cell prepares a task, one encodes its sentences, and one cell per seed trains on those vectors.
import { join } from "node:path";
import type { JobContext } from "@xinci/cell-runner";
import { stackRows } from "@xinci/core";
import {
  limitSplits,
  mapSplits,
  type LabelledText,
  type SentencePair,
  type Splits,
  type SplitSizes,
} from "@xinci/datasets";
import { countClasses, deriveProbes, type SentenceEncoder } from "@xinci/eval-tasks";
import {
  classifyDocuments,
  classifyPairs,
  classifySentences,
  type ClassifierOptions,
} from "@xinci/eval-tasks/classification";
import { splitSentences } from "@xinci/text";
import { readTable, VectorTable, writeTable } from "@xinci/vectors";
import type { DocumentSet } from "../data/data-source.ts";
import { getDataSource, type DataRef } from "../data/data-ref.ts";
import { openEncoder, type EncoderRef } from "../methods/sentence-encoders.ts";
import { computeAccuracyBlocks } from "../statistics/jackknife.ts";
import { convertToPercent } from "../statistics/numbers.ts";
import { defineJob } from "./define-job.ts";
import { readJson, TABLE_FILE, TASK_FILE, writeJson } from "./files.ts";

/** For the probing tasks, `parts` has one entry per probe. Any other task has one entry, named after its data set. */
type Task = { sentences: string[] } & (
  | { kind: "sentences"; parts: Record<string, Splits<LabelledText>> }
  | { kind: "documents"; parts: Record<string, Splits<LabelledText>>; maxSentences: number }
  | { kind: "pairs"; parts: Record<string, Splits<SentencePair<string>>> }
);

export interface SentenceTaskParams {
  data: DataRef;
  set: "probes" | "xnli" | DocumentSet;
  sizes: SplitSizes;
  /** The number of leading sentences to read from each document. */
  maxSentences?: number;
}

const flattenSplits = <Example>(splits: Splits<Example>) => Object.values(splits).flat();

async function buildTask({ set, sizes, maxSentences = 1, ...params }: SentenceTaskParams): Promise<Task> {
  const data = getDataSource(params.data);
  if (set === "probes") {
    const parts = deriveProbes(limitSplits(await data.loadTreebank(), sizes));
    return {
      kind: "sentences",
      parts,
      sentences: Object.values(parts)
        .flatMap(flattenSplits)
        .map(({ text }) => text),
    };
  }
  if (set === "xnli") {
    const pairs = await data.loadXnli(sizes);
    return {
      kind: "pairs",
      parts: { xnli: pairs },
      sentences: flattenSplits(pairs).flatMap(({ first, second }) => [first, second]),
    };
  }
  const getLeadingSentences = (text: string) => splitSentences(text).slice(0, maxSentences);
  const documents = mapSplits(await data.loadDocuments(set, sizes), (split) =>
    split.map(({ text, label }) => ({ text: getLeadingSentences(text).join("\n"), label })),
  );
  // The empty string represents a document that has no sentence.
  const sentences = ["", ...flattenSplits(documents).flatMap(({ text }) => getLeadingSentences(text))];
  return { kind: "documents", parts: { [set]: documents }, maxSentences, sentences };
}

export const prepareSentenceTask = defineJob(
  "prepare sentence task",
  1,
  async (params: SentenceTaskParams, { folder: directory }) => {
    const task = await buildTask(params);
    await writeJson(directory, TASK_FILE, { ...task, sentences: [...new Set(task.sentences)] });
    const [{ train, test }] = Object.values<Splits<unknown>>(task.parts);
    return { train: train.length, test: test.length };
  },
);

/** Writes a table with one row per sentence, keyed by the sentence's index. */
export const encodeSentences = defineJob(
  "encode sentences",
  1,
  async ({ encoder }: { encoder: EncoderRef }, { folder: directory, needs }) => {
    const { sentences } = await readJson<Task>(needs.task.folder, TASK_FILE);
    const vectors = await (await openEncoder(encoder, needs)).encode(sentences);
    const dimension = vectors[0].length;
    await writeTable(
      join(directory, TABLE_FILE),
      VectorTable.from([...sentences.keys()].map(String), stackRows(vectors, dimension).data, dimension),
    );
  },
);

async function openCachedEncoder(
  { sentences }: Task,
  { vectors }: JobContext["needs"],
): Promise<SentenceEncoder> {
  const table = await readTable(join(vectors.folder, TABLE_FILE));
  const vectorsBySentence = new Map(sentences.map((sentence, row) => [sentence, table.row(row)]));
  return { encode: async (batch) => batch.map((sentence) => vectorsBySentence.get(sentence)!) };
}

export const scoreSentenceTask = defineJob(
  "classify sentences",
  1,
  async ({ part, ...options }: ClassifierOptions & { part: string }, { needs }) => {
    const task = await readJson<Task>(needs.task.folder, TASK_FILE);
    const encoder = await openCachedEncoder(task, needs);
    const { accuracy, balancedAccuracy, majority, predictions } = await (task.kind === "pairs"
      ? classifyPairs(task.parts[part], encoder, options)
      : task.kind === "documents"
        ? classifyDocuments(task.parts[part], encoder, { ...options, maxSentences: task.maxSentences })
        : classifySentences(task.parts[part], encoder, options));
    return {
      accuracy: convertToPercent(accuracy),
      balanced: convertToPercent(balancedAccuracy),
      majority: convertToPercent(majority),
      blocks: computeAccuracyBlocks(task.parts[part].test, predictions),
    };
  },
);

export const countProbeClasses = defineJob(
  "count probes' classes",
  1,
  async ({ data }: { data: DataRef }) => {
    const probes = Object.entries(deriveProbes(await getDataSource(data).loadTreebank()));
    return Object.fromEntries(
      probes.flatMap(([probe, splits]) =>
        Object.entries(countClasses(splits)).map(([label, counts]) => [`${probe}: ${label}`, counts]),
      ),
    );
  },
);
