import type { Attribution } from "@xinci/lexicon";
import { appendRows, type RowBlock, type TableSource } from "@xinci/vectors";

export interface WordVector {
  word: string;
  vector: Float32Array;
  /** The overlap@10 that the method predicts for this vector, from 0 to 1. Absent if the method has no estimate. */
  confidence?: number;
  /** The evidence by descending weight. Present only with `explain: true`, if the method supports attribution. */
  evidence?: Attribution[];
  /** The entry's aliases that resolve to this vector. */
  aliases?: string[];
}

/** `nearestInStream` requires this many rows in every block but the last. */
const ROWS_PER_BLOCK = 1024;

/** A row with `source`'s vector under another word. It does not copy the vector, which may be stored on disk. */
export function renameRow(source: WordVector, word: string): WordVector {
  return new RenamedRow(source, word);
}

class RenamedRow implements WordVector {
  readonly word: string;
  readonly #source: WordVector;

  constructor(source: WordVector, word: string) {
    this.word = word;
    this.#source = source;
  }

  get vector(): Float32Array {
    return this.#source.vector;
  }
}

function* packRowBlocks(rows: readonly WordVector[], dimension: number): Generator<RowBlock> {
  for (let start = 0; start < rows.length; start += ROWS_PER_BLOCK) {
    const blockRows = rows.slice(start, start + ROWS_PER_BLOCK);
    const values = new Float32Array(blockRows.length * dimension);
    blockRows.forEach(({ vector }, index) => values.set(vector, index * dimension));
    yield { words: blockRows.map(({ word }) => word), values };
  }
}

export function createTableSource(rows: readonly WordVector[], dimension: number): TableSource {
  return { size: rows.length, dimension, blocks: () => packRowBlocks(rows, dimension) };
}

/** A view of `table` with the `replaced` rows substituted in place and the `added` rows appended. */
export function createExtendedSource(
  table: TableSource,
  { added, replaced }: { added: readonly WordVector[]; replaced: readonly WordVector[] },
): TableSource {
  return appendRows(
    replaced.length > 0 ? replaceRows(table, replaced) : table,
    createTableSource(added, table.dimension),
  );
}

function replaceRows(table: TableSource, rows: readonly WordVector[]): TableSource {
  const { size, dimension } = table;
  const rowsByWord = new Map(rows.map((row) => [row.word, row]));
  return {
    size,
    dimension,
    async *blocks() {
      for await (const block of table.blocks()) {
        let { values } = block;
        block.words.forEach((word, index) => {
          const row = rowsByWord.get(word);
          if (!row) return;
          if (values === block.values) values = values.slice();
          values.set(row.vector, index * dimension);
        });
        yield { words: block.words, values };
      }
    },
  };
}
