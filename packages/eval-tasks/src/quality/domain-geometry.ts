import { computeCrowding, computeMeanPairwiseCosine, type Crowding, type VectorTable } from "@xinci/vectors";
import { createSpellingLookup, createVectorLookup } from "../table-lookups.ts";
import type { InferredVectors } from "./inferred-vectors.ts";

export interface DomainGeometry {
  /** The number of terms that got a vector. The others are not scored. */
  termCount: number;
  /** The fraction of a term's ten nearest neighbours that are other terms, with all terms added to the table. */
  crowding: number;
  /** The values that `crowding` averages, in the order of `inferred`. */
  crowdingByTerm: number[];
  /** The number of scored terms that the table has. The remaining fields describe only those. */
  knownCount: number;
  /** Crowding when only the known terms are added. Comparable with `trueCrowding`. */
  knownCrowding: number;
  trueCrowding: number;
  pairwiseCosine: number;
  truePairwiseCosine: number;
  /** `pairwiseCosine` minus `truePairwiseCosine`. */
  pairwiseExcess: number;
}

const K = 10;

/** Measures how closely the terms of one domain, inferred together, cluster. Their own rows are ignored. */
export function scoreDomainGeometry(table: VectorTable, inferred: InferredVectors): DomainGeometry {
  const findSpelling = createSpellingLookup(table);
  const terms = [...inferred.keys()].filter((word) => inferred.get(word));
  const knownTerms = terms.filter(findSpelling);
  const replacedWords = new Set(knownTerms.map(findSpelling));
  const measureCrowding = (vectors: Float32Array[]): Crowding => {
    const tableNeighbours = table
      .nearestBatch(vectors, { k: K + replacedWords.size })
      .map((neighbours) => neighbours.filter(({ word }) => !replacedWords.has(word)).slice(0, K));
    return computeCrowding(vectors, { k: K, tableNeighbours });
  };

  const knownVectors = knownTerms.map((word) => inferred.get(word)!);
  const trueVectors = knownTerms.map(createVectorLookup(table)) as Float32Array[];
  const [pairwiseCosine, truePairwiseCosine] = [knownVectors, trueVectors].map(computeMeanPairwiseCosine);
  const { mean, fractions } = measureCrowding(terms.map((word) => inferred.get(word)!));
  return {
    termCount: terms.length,
    crowding: mean,
    crowdingByTerm: fractions,
    knownCount: knownTerms.length,
    knownCrowding: measureCrowding(knownVectors).mean,
    trueCrowding: measureCrowding(trueVectors).mean,
    pairwiseCosine,
    truePairwiseCosine,
    pairwiseExcess: pairwiseCosine - truePairwiseCosine,
  };
}
