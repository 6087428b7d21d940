import { norm, replaceSpacesWithUnderscores, type RowBlock, type TableSource } from "@xinci/vectors";

type RowBlocks = Iterable<RowBlock> | AsyncIterable<RowBlock>;

/** The relative difference up to which two float32 vectors count as scaled to the same norm. */
const NORM_TOLERANCE = 1e-5;

/**
 * The first word of `existingBlocks` whose row would be lost if the file were replaced by `retainedTable` plus
 * rows for `glossaryWords`. Both tables are streamed: the existing rows must be a subsequence of the retained ones.
 *
 * A glossary word's row may be replaced if it looks inferred: it follows a retained row, as `extend` appends them,
 * or all rows so far have one norm, as `embed` scales them. This covers an output whose record is missing.
 */
export async function findLostWord(
  existingBlocks: RowBlocks,
  retainedTable: TableSource | undefined,
  glossaryWords: readonly string[],
): Promise<string | undefined> {
  const replaceableWords = new Set(glossaryWords.map(replaceSpacesWithUnderscores));
  await using retainedRows = new RowCursor(retainedTable?.blocks() ?? []);
  let hasRetainedRow = false;
  let firstNorm: number | undefined;
  for await (const { words, values } of existingBlocks) {
    const dimension = values.length / words.length;
    for (let index = 0; index < words.length; index++) {
      const word = replaceSpacesWithUnderscores(words[index]);
      const vector = values.subarray(index * dimension, (index + 1) * dimension);
      firstNorm ??= norm(vector);
      const isReplaceable: boolean =
        replaceableWords.has(word) &&
        (hasRetainedRow || Math.abs(norm(vector) - firstNorm) <= NORM_TOLERANCE * firstNorm);
      for (let isRetained = false; !isRetained;) {
        if (retainedRows.isBlockExhausted && !(await retainedRows.readBlock())) {
          if (isReplaceable) break;
          return words[index];
        }
        isRetained = retainedRows.matchesRow(word, vector);
        if (!isRetained && isReplaceable) break;
        retainedRows.advance();
        hasRetainedRow ||= isRetained;
      }
    }
  }
  return undefined;
}

/** A position in a stream of rows. It awaits once per block, not once per row. */
class RowCursor implements AsyncDisposable {
  readonly #blocks: AsyncGenerator<RowBlock>;
  #block: RowBlock = { words: [], values: new Float32Array(0) };
  #index = 0;

  constructor(blocks: RowBlocks) {
    this.#blocks = (async function* () {
      yield* blocks;
    })();
  }

  get isBlockExhausted(): boolean {
    return this.#index === this.#block.words.length;
  }

  /** Returns false at the end of the stream. */
  async readBlock(): Promise<boolean> {
    const { done, value } = await this.#blocks.next();
    if (!done) [this.#block, this.#index] = [value, 0];
    return !done;
  }

  advance(): void {
    this.#index++;
  }

  matchesRow(joinedWord: string, vector: Float32Array): boolean {
    const { words, values } = this.#block;
    if (replaceSpacesWithUnderscores(words[this.#index]) !== joinedWord) return false;
    const offset = this.#index * vector.length;
    for (let axis = 0; axis < vector.length; axis++) if (values[offset + axis] !== vector[axis]) return false;
    return values.length === words.length * vector.length;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#blocks.return(undefined);
  }
}
