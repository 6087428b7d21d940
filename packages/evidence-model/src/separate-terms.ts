import { Random, stackRows } from "@xinci/core";
import { addScaled, sampleEvenly, sampleTerms, scaleToNorm, type Lexicon, type Term } from "@xinci/lexicon";
import { foldScript } from "@xinci/text";
import { SignIndex, VectorTable, type Match } from "@xinci/vectors";
import { orthonormalise, subtractProjections } from "./linear-algebra.ts";

const TOP_K = 10;
/** A term is crowded if this many other terms are among its TOP_K nearest words. */
const CROWDED_COUNT = 3;
/** The fraction of the neighbouring terms' mean offset that is subtracted from a crowded term. */
const SHARED_OFFSET_FRACTION = 0.2;
/** The CROWDED_COUNT-th nearest term is moved to this multiple of the similarity of the TOP_K-th table word. */
const SIMILARITY_MARGIN = 0.95;
/** The lowest cosine between a vector before and after the residual is added. */
const MIN_SCALE = 0.58;
/** The residual is orthogonal to this many table neighbours, so that their order is preserved. */
const PRESERVED_NEIGHBOUR_COUNT = 32;
const DIMENSIONS_PER_PRESERVED_NEIGHBOUR = 4;
/** A larger glossary is represented by a sample of this size. */
const MAX_REFERENCE_TERMS = 2048;
const THRESHOLD_SAMPLE_SIZE = 16;

/**
 * A predicted vector lacks the part of a true vector that no definition predicts, so the terms of one domain are
 * nearer to each other than to any table word. This restores that part as a pseudo-random residual, seeded by the word.
 * Independent residuals scale a term's cosine to another term by s², and its cosine to a table word only by s.
 */
export class TermSeparator {
  readonly #lexicon: Lexicon;
  #index: SignIndex | undefined;

  constructor(lexicon: Lexicon) {
    this.#lexicon = lexicon;
  }

  /** Returns a function that gives the separated vector of a crowded term, and undefined for any other. */
  createAdjuster(terms: readonly Term[]): (term: Term) => Float32Array | undefined {
    const { dimension, common, mean } = this.#lexicon;
    if (terms.length <= CROWDED_COUNT + 1 || common.length <= PRESERVED_NEIGHBOUR_COUNT)
      return () => undefined;
    const sample = sampleTerms(terms, MAX_REFERENCE_TERMS);
    const { data } = stackRows(
      sample.map(({ vector }) => scaleToNorm(vector)),
      dimension,
    );
    const references = VectorTable.from(
      sample.map(({ word }) => word),
      data,
      dimension,
    );
    // Below this estimate of the lowest threshold, a term needs no search in the table.
    const minThreshold = Math.min(
      ...sampleEvenly(sample, THRESHOLD_SAMPLE_SIZE).map(
        ({ vector }) => this.#findTableNeighbours(vector)[TOP_K - 1].similarity,
      ),
    );

    return ({ word, vector }) => {
      const findTermNeighbours = (query: Float32Array) =>
        references.nearest(query, { k: TOP_K, exclude: word });
      const termNeighbours = findTermNeighbours(vector);
      const termSimilarity = termNeighbours[CROWDED_COUNT - 1].similarity;
      if (termSimilarity <= minThreshold) return undefined;
      const threshold = this.#findTableNeighbours(vector)[TOP_K - 1].similarity;
      if (termSimilarity <= threshold) return undefined;

      const direction = scaleToNorm(vector);
      const weight = SHARED_OFFSET_FRACTION / TOP_K;
      for (const { index } of termNeighbours.filter(({ similarity }) => similarity > threshold))
        addScaled(addScaled(direction, references.row(index), -weight), mean, weight);
      const tableNeighbours = this.#findTableNeighbours(direction);
      const ratio =
        tableNeighbours[TOP_K - 1].similarity / findTermNeighbours(direction)[CROWDED_COUNT - 1].similarity;
      const scale = Math.min(1, Math.max(MIN_SCALE, SIMILARITY_MARGIN * ratio));
      const residual = this.#sampleResidual(word, direction, tableNeighbours);
      return addScaled(scaleToNorm(direction, scale), residual, Math.sqrt(1 - scale ** 2));
    };
  }

  #findTableNeighbours(vector: Float32Array): Match[] {
    const { table, common, mean } = this.#lexicon;
    return (this.#index ??= new SignIndex(table, common, mean)).nearest(vector, PRESERVED_NEIGHBOUR_COUNT);
  }

  /** Returns a unit vector that is orthogonal to `direction`, to the table's mean and to the nearest `neighbours`. */
  #sampleResidual(word: string, direction: Float32Array, neighbours: readonly Match[]): Float32Array {
    const { table, mean, dimension } = this.#lexicon;
    const preserved = neighbours.slice(0, dimension / DIMENSIONS_PER_PRESERVED_NEIGHBOUR);
    const basis = orthonormalise([direction, mean, ...preserved.map(({ index }) => table.row(index))]);
    const random = new Random("residual", foldScript(word));
    return scaleToNorm(
      subtractProjections(
        direction.map(() => random.next() - 0.5),
        basis,
      ),
    );
  }
}
