import { Random } from "@xinci/core";
import { XinciError } from "@xinci/io";
import { BATCH_LENGTH } from "../corpus/encode-corpus.ts";
import type { Features } from "../features/features.ts";
import { MAX_MODEL_BYTES, MAX_SENTENCE_LENGTH } from "../limits.ts";
import type { TableSettings } from "../settings.ts";
import { createMemory, PAGE_BYTES, type Architecture, type ThreadSetup } from "./kernel.ts";
import { computeKeepProbabilities, buildAliasTable } from "./sampling.ts";

const SIMD_BYTES = 16;
/** Two cache lines, which processors fetch together. Aligning thread-local arrays to it prevents false sharing. */
const ALIGNMENT = 128;
/** Entries that the kernel may write past the end of a list of rows. */
const ROW_LIST_PADDING = 16;
/** As in assembly/negative-sampling.ts. */
const NEGATIVE_BUFFER_SIZE = 64;

function roundUp(value: number, unit: number): number {
  return Math.ceil(value / unit) * unit;
}

function getMaxListLength({ listStarts }: Features): number {
  return listStarts.reduce((longest, end, i) => (i > 0 ? Math.max(longest, end - listStarts[i - 1]) : 1), 1);
}

/** The weights and the kernel's other arrays, laid out in one memory that the threads share. */
export class SharedModel {
  readonly threads: ThreadSetup[];
  readonly #dimension: number;

  constructor(architecture: Architecture, counts: Uint32Array, features: Features, settings: TableSettings) {
    const { dimension, window, negatives } = settings;
    const { listsPerWord, listStarts, listItems } = features;
    const wordCount = counts.length;
    const inputCount = wordCount + features.names.length;
    const vectorBytes = roundUp(4 * dimension, SIMD_BYTES);
    const rowStride = architecture === "glove" ? 2 * vectorBytes + SIMD_BYTES : vectorBytes;
    const maxInputRows =
      architecture === "sent2vec" ? 3 * MAX_SENTENCE_LENGTH : 2 * window * getMaxListLength(features);

    let size = PAGE_BYTES;
    function reserve(bytes: number): number {
      const start = size;
      size = roundUp(start + bytes, ALIGNMENT);
      return start;
    }
    const shared = {
      inputs: reserve(inputCount * rowStride),
      outputs: reserve(wordCount * rowStride),
      keepProbabilities: reserve(4 * wordCount),
      aliasTable: reserve(8 * wordCount),
      listStarts: reserve(listStarts.byteLength),
      listItems: reserve(listItems.byteLength),
    };
    const threadOffsets = Array.from({ length: settings.threads }, () => ({
      batch: reserve(4 * BATCH_LENGTH),
      negativeBuffer: reserve(4 * NEGATIVE_BUFFER_SIZE),
      outputRows: reserve(4 * (negatives + ROW_LIST_PADDING)),
      inputRows: reserve(4 * (maxInputRows + ROW_LIST_PADDING)),
      scratch: reserve(vectorBytes * (2 + 2 * (2 * window + 1))),
    }));
    if (size > MAX_MODEL_BYTES) {
      throw new XinciError(
        "TABLE_MODEL_TOO_LARGE",
        `Training ${inputCount + wordCount} vectors of dimension ${dimension} takes ${(size / 2 ** 30).toFixed(1)} GiB, and the limit is 4. Lower the dimension or raise the minimum count.`,
        { details: { limit: MAX_MODEL_BYTES } },
      );
    }

    const memory = createMemory(size);
    const copyTo = (offset: number, values: Uint32Array) =>
      new Uint32Array(memory.buffer, offset, values.length).set(values);
    copyTo(shared.keepProbabilities, computeKeepProbabilities(counts, settings.sample));
    copyTo(shared.aliasTable, buildAliasTable(counts));
    copyTo(shared.listStarts, listStarts);
    copyTo(shared.listItems, listItems);
    this.#dimension = dimension;
    this.threads = threadOffsets.map((offsets) => ({
      architecture,
      memory,
      settings: { vectorBytes, rowStride, wordCount, window, negatives, listsPerWord, ...shared, ...offsets },
    }));

    const random = new Random(settings.seed, "weights");
    this.#randomise("inputs", inputCount, random);
    if (architecture === "glove") this.#randomise("outputs", wordCount, random);
  }

  /** A view of one vector. */
  getRow(matrix: "inputs" | "outputs", index: number): Float32Array {
    const [{ memory, settings }] = this.threads;
    return new Float32Array(memory.buffer, settings[matrix] + index * settings.rowStride, this.#dimension);
  }

  #randomise(matrix: "inputs" | "outputs", count: number, random: Random): void {
    for (let index = 0; index < count; index++) {
      const row = this.getRow(matrix, index);
      for (let i = 0; i < row.length; i++) row[i] = (2 * random.next() - 1) / row.length;
    }
  }
}
