import { setImmediate } from "node:timers/promises";
import {
  foldEntry,
  norm,
  scaleToNorm,
  Vocabulary,
  type Attribution,
  type Encoder,
  type Lexicon,
} from "@xinci/lexicon";
import { foldScript, type GlossaryEntry } from "@xinci/text";
import { getFoldedText } from "./entries-for.ts";
import { TermFinder } from "./term-finder.ts";
import { VectorSpool } from "./vector-spool.ts";
import type { WordVector } from "./word-vectors.ts";

export interface EmbedOptions {
  /** Add the largest attributions to each vector, as `evidence`. */
  explain?: boolean;
  /** Store the vectors in a temporary file, and read each back on access. */
  onDisk?: boolean;
  /** False keeps similar terms of a glossary as close to each other as they were predicted. Defaults to true. */
  separateTerms?: boolean;
  onProgress?(done: number, total: number): void;
}

interface Job {
  entry: GlossaryEntry;
  /** The other out-of-vocabulary terms of the glossary that occur in `entry`. */
  mentions: readonly MentionedTerm[];
  isMentioned: boolean;
  result?: WordVector;
}

interface MentionedTerm {
  /** The folded word or alias. */
  key: string;
  job: Job;
}

/** The event loop runs after each chunk, which ends at either limit. */
const MAX_CHUNK_ENTRIES = 256;
const MAX_CHUNK_CHARACTERS = 50_000;
/** The longest chain of terms that is resolved, if each has no evidence other than the previous one. */
const MAX_CHAIN_LENGTH = 16;

/**
 * Returns a vector for each entry of each glossary, with the norm of the table's rare words, or undefined if there is
 * no evidence. The first pass uses only the table. Entries that mention other terms of their glossary are embedded in
 * later passes, which read only the results of the previous pass, so that the order of the entries has no effect.
 */
export async function embedGlossaries(
  glossaries: readonly (readonly GlossaryEntry[])[],
  { lexicon, encode }: { lexicon: Lexicon; encode: Encoder },
  { explain, onDisk, separateTerms = true, onProgress }: EmbedOptions,
): Promise<(WordVector | undefined)[][]> {
  const groups = glossaries.map((entries) =>
    entries.map((entry): Job => ({ entry, mentions: [], isMentioned: false })),
  );
  if (encode.readsTerms) for (const jobs of groups) linkTerms(jobs, lexicon);
  const firstPassJobs = groups.flat().filter((job) => job.isMentioned || job.mentions.length === 0);
  const dependentGroups = groups.map((jobs) => jobs.filter((job) => job.mentions.length > 0));
  const totalCount = firstPassJobs.length + dependentGroups.flat().length;
  const spool = onDisk ? new VectorSpool(lexicon.dimension) : undefined;
  const targetNorm = lexicon.getRareWordNorm();
  let doneCount = 0;

  function storeResult(metadata: Omit<WordVector, "vector">, vector: Float32Array): WordVector {
    const result: WordVector = { word: metadata.word, vector: scaleToNorm(vector, targetNorm) };
    if (metadata.confidence !== undefined) result.confidence = metadata.confidence;
    if (metadata.evidence) result.evidence = metadata.evidence;
    return spool?.appendRow(result) ?? result;
  }

  async function finishChunk(entryCount: number): Promise<void> {
    onProgress?.(Math.min((doneCount += entryCount), totalCount), totalCount);
    await setImmediate();
  }

  async function embedChunk(
    jobs: Job[],
    terms: Iterable<MentionedTerm>,
  ): Promise<(WordVector | undefined)[]> {
    const termVectors = [...terms].flatMap(({ key, job }) =>
      job.result ? [[key, job.result.vector] as const] : [],
    );
    const predictions = await encode(
      jobs.map(({ entry }) => foldEntry(entry)),
      new Vocabulary(lexicon, termVectors),
    );
    await finishChunk(jobs.length);
    return predictions.map((prediction, index) => {
      if (!prediction || !(norm(prediction.vector) > 0)) return undefined;
      const { word } = jobs[index].entry;
      const evidence = explain
        ? prediction.explain?.().map((item) => restoreSpelling(item, word, lexicon))
        : undefined;
      return storeResult({ word, confidence: prediction.confidence, evidence }, prediction.vector);
    });
  }

  /** Returns the mentioned jobs that got their first vector. */
  async function runPass(jobs: Job[]): Promise<Set<Job>> {
    const results = [];
    for (const chunk of splitJobs(jobs)) {
      const terms = new Set(jobs === firstPassJobs ? [] : chunk.flatMap((job) => job.mentions));
      results.push(...(await embedChunk(chunk, terms)));
    }
    const resolvedJobs = new Set<Job>();
    results.forEach((result, index) => {
      const job = jobs[index];
      if (result && !job.result && job.isMentioned) resolvedJobs.add(job);
      job.result = result ?? job.result;
    });
    return resolvedJobs;
  }

  async function adjustVectors(jobs: Job[]): Promise<void> {
    // Only the words that the table lacks are counted, so that `embed` and `extend` give them the same vectors.
    const terms = jobs.flatMap(({ entry, result }) =>
      result && lexicon.rowOf(entry.word) < 0 ? [result] : [],
    );
    const adjustVector = encode.createAdjuster?.(terms);
    if (!adjustVector) return;
    for (const chunk of splitJobs(jobs)) {
      for (const job of chunk) {
        const vector = job.result && adjustVector(job.result);
        if (vector) job.result = storeResult(job.result!, vector);
      }
      await finishChunk(0);
    }
  }

  await runPass(firstPassJobs);
  for (const jobs of dependentGroups) {
    for (let pass = 0, pending = jobs; pass < MAX_CHAIN_LENGTH && pending.length > 0; pass++) {
      const resolvedJobs = await runPass(pending);
      pending = jobs.filter((job) => !job.result && job.mentions.some((term) => resolvedJobs.has(term.job)));
    }
  }
  if (separateTerms) for (const jobs of groups) await adjustVectors(jobs);
  return groups.map((jobs) => jobs.map((job) => job.result));
}

function* splitJobs(jobs: readonly Job[]): Generator<Job[]> {
  for (let start = 0, end = 0; start < jobs.length; start = end) {
    const maxEnd = Math.min(jobs.length, start + MAX_CHUNK_ENTRIES);
    for (let characterCount = 0; end < maxEnd && characterCount < MAX_CHUNK_CHARACTERS; end++) {
      const { definitions, examples = [] } = jobs[end].entry;
      for (const text of [...definitions, ...examples]) characterCount += text.length;
    }
    yield jobs.slice(start, end);
  }
}

/** If several entries have one key, a headword takes precedence over an alias, and then the first in code unit order. */
function linkTerms(jobs: readonly Job[], lexicon: Lexicon): void {
  const sortedJobs = jobs.toSorted((a, b) => (a.entry.word < b.entry.word ? -1 : 1));
  const terms = new Map<string, MentionedTerm>();
  const addTerm = (name: string, job: Job) => {
    const key = foldScript(name);
    if (lexicon.find(key) < 0) terms.getOrInsert(key, { key, job });
  };
  for (const job of sortedJobs) addTerm(job.entry.word, job);
  for (const job of sortedJobs) for (const alias of job.entry.aliases ?? []) addTerm(alias, job);

  const finder = new TermFinder(terms);
  for (const job of jobs) {
    const ownKey = foldScript(job.entry.word);
    // `slice` drops the spare capacity that `filter` allocates, which adds up over a large glossary.
    job.mentions = finder
      .findIn(getFoldedText(job.entry))
      .filter((term) => term.key !== ownKey)
      .slice();
    for (const term of job.mentions) term.job.isMentioned = true;
  }
}

/** Methods identify evidence by its folded key, which is not a valid spelling: 著名 folds to 着名. */
function restoreSpelling(attribution: Attribution, word: string, lexicon: Lexicon): Attribution {
  const key = foldScript(word);
  const start = key.length === word.length ? key.indexOf(attribution.text) : -1;
  const text =
    start >= 0
      ? word.slice(start, start + attribution.text.length)
      : lexicon.table.words[lexicon.find(attribution.text)];
  return { ...attribution, text: text ?? attribution.text };
}
