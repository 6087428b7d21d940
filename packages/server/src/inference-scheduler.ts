import type { Embedder, Embedding, Extension, GlossaryEntry, WordVector } from "@xinci/embedder";
import { replaceSpacesWithUnderscores, type Neighbour, type VectorTable } from "@xinci/vectors";
import pLimit from "p-limit";
import { createBatcher } from "./create-batcher.ts";
import { countCharacters } from "./validate-entries.ts";

/** A glossary within both limits is batched with other requests. A larger one would delay them. */
const MAX_BATCHED_ENTRIES = 16;
const MAX_BATCHED_CHARACTERS = 4000;
const LARGE_GLOSSARY_CONCURRENCY = 2;
/** One request enqueues at most this many searches per event-loop iteration. */
const SEARCH_CHUNK_SIZE = 32;

/** Schedules the requests of concurrent clients. Look-ups and searches use `embedder`, and inference `originalEmbedder`. */
export class InferenceScheduler {
  readonly table: VectorTable;
  readonly #embedder: Embedder;
  readonly #originalEmbedder: Embedder;
  readonly #limitConcurrency = pLimit(LARGE_GLOSSARY_CONCURRENCY);

  readonly #embedInBatch = createBatcher((jobs: readonly { entries: GlossaryEntry[]; explain: boolean }[]) =>
    this.#originalEmbedder.embedEach(
      jobs.map(({ entries }) => entries),
      { explain: jobs.some(({ explain }) => explain) },
    ),
  );

  readonly #searchInBatch = createBatcher((jobs: readonly (WordVector & { k: number })[]) =>
    Array.fromAsync(
      this.#embedder.nearest(jobs, { k: Math.max(...jobs.map(({ k }) => k)) }),
      ([, neighbours], index) => neighbours.slice(0, jobs[index].k),
    ),
  );

  constructor(embedder: Embedder, originalEmbedder = embedder) {
    this.#originalEmbedder = originalEmbedder;
    this.#embedder = embedder;
    this.table = embedder.table;
  }

  /** Builds the lazy indexes before the first request. Throws if the model is incompatible with the table. */
  async warmUp(): Promise<void> {
    await this.#originalEmbedder.embed([{ word: "新词", definitions: ["新出现的词语。"] }]);
    this.table.nearest(this.table.row(0));
  }

  /** Returns the row of the closest spelling of `word`, or -1. */
  getRowIndex(word: string): number {
    return this.#embedder.rowOf(word);
  }

  async embedGlossary(
    entries: GlossaryEntry[],
    { explain = false, signal }: { explain?: boolean; signal: AbortSignal },
  ): Promise<Embedding> {
    if (entries.length > MAX_BATCHED_ENTRIES || countCharacters(entries) > MAX_BATCHED_CHARACTERS) {
      return this.#runLargeJob(signal, (onProgress) =>
        this.#originalEmbedder.embed(entries, { explain, onProgress }),
      );
    }
    const embedding = await this.#embedInBatch({ entries, explain });
    // Another job in the batch may have set `explain`.
    if (!explain) for (const vector of embedding.vectors) vector.evidence = undefined;
    return embedding;
  }

  extendTable(entries: GlossaryEntry[], signal: AbortSignal): Promise<Extension> {
    return this.#runLargeJob(signal, (onProgress) => this.#originalEmbedder.extend(entries, { onProgress }));
  }

  /** Counts the rows that an earlier run added to the served table and that `extension` lacks. */
  countRemovedRows({ added }: Extension): number {
    const originalTable = this.#originalEmbedder.table;
    if (originalTable === this.table) return 0;
    const addedWords = new Set(added.flatMap((word) => [word, replaceSpacesWithUnderscores(word)]));
    return this.table.words.filter((word) => !originalTable.has(word) && !addedWords.has(word)).length;
  }

  /** Returns the `k` nearest words of each vector, excluding the vector's own word. */
  async findNeighbours(
    vectors: readonly WordVector[],
    k: number,
    signal: AbortSignal,
  ): Promise<Neighbour[][]> {
    const results: Neighbour[][] = [];
    for (let start = 0; start < vectors.length; start += SEARCH_CHUNK_SIZE) {
      signal.throwIfAborted();
      const searches = vectors
        .slice(start, start + SEARCH_CHUNK_SIZE)
        .map(({ word, vector }) => this.#searchInBatch({ word, vector, k }));
      results.push(...(await Promise.all(searches)));
    }
    return results;
  }

  /** The `onProgress` callback passed to `runJob` throws once `signal` is aborted, which stops the inference. */
  #runLargeJob<Result>(
    signal: AbortSignal,
    runJob: (onProgress: () => void) => Promise<Result>,
  ): Promise<Result> {
    return this.#limitConcurrency(() => {
      signal.throwIfAborted();
      return runJob(() => signal.throwIfAborted());
    });
  }
}
