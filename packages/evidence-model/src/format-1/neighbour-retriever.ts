import { SignIndex, type Match } from "@xinci/vectors";
import type { CandidateRetriever } from "../candidates/candidate-retriever.ts";

/** In a smaller table, most of the retrieved neighbours would be unrelated words. */
const MIN_WORDS_PER_NEIGHBOUR = 16;

/** Approximate nearest-neighbour search among a table's frequent words, for the refiner. */
export class NeighbourRetriever {
  readonly retriever: CandidateRetriever;
  readonly #neighbourCount: number;
  readonly #index: SignIndex;

  /** Returns undefined if the model has no refiner, or the table is too small for it. */
  static create(retriever: CandidateRetriever): NeighbourRetriever | undefined {
    const { neighbours } = retriever.settings;
    return neighbours && retriever.lexicon.common.length >= MIN_WORDS_PER_NEIGHBOUR * neighbours
      ? new NeighbourRetriever(retriever, neighbours)
      : undefined;
  }

  private constructor(retriever: CandidateRetriever, neighbourCount: number) {
    const { table, common, mean } = retriever.lexicon;
    this.retriever = retriever;
    this.#neighbourCount = neighbourCount;
    this.#index = new SignIndex(table, common, mean);
  }

  /** Returns the rows nearest to `vector`, other than the row of `word`. */
  findNeighbours(word: string, vector: Float32Array): Match[] {
    const excludedRow = this.retriever.lexicon.find(word);
    return this.#index
      .nearest(vector, this.#neighbourCount + 1)
      .filter(({ index }) => index !== excludedRow)
      .slice(0, this.#neighbourCount);
  }
}
