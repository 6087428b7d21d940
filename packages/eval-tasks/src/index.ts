export type { Corpus } from "@xinci/method";
export { LEFT_UNKNOWN, type SentenceEncoder, type WordMethod } from "./method.ts";
export {
  accuracy,
  balancedAccuracy,
  majorityAccuracy,
  precisionRecallF,
  type PrecisionRecallF,
} from "./metrics/labels.ts";
export { ndcg, spearman } from "./metrics/ranking.ts";
export { chooseNewWords, type ChooseOptions } from "./oov-words/choose-new-words.ts";
export { inferVectors, tableWithNewWords } from "./oov-words/infer-vectors.ts";
export {
  coverageOf,
  findTexts,
  takeShots,
  type Coverage,
  type TextSources,
  type WordTexts,
} from "./oov-words/find-texts.ts";
export { meanOfWords } from "./sentences/mean-of-words.ts";
export {
  countClasses,
  deriveProbes,
  PROBE_NAMES,
  type ProbeName,
  type ProbeOptions,
} from "./sentences/probes.ts";
export { segmentTexts, vocabularyOf, type LabelledWords } from "./sentences/segment-texts.ts";
export {
  listNeighbours,
  scoreNeighbours,
  scoreSampledNeighbours,
  type Ndcg,
  type NeighbourList,
  type NeighbourScore,
  type SamplingOptions,
} from "./words/neighbours.ts";
export { relativeDistances, type RelativeDistances } from "./words/relative-distances.ts";
export {
  prepareSimilarity,
  scoreSimilarity,
  scoreTableSimilarity,
  type InferredSimilarityScore,
  type SimilarityScore,
  type SimilarityTask,
} from "./words/similarity.ts";
export { MAX_TSNE_POINTS, projectTsne, type TsneOptions } from "./words/tsne.ts";
export { scoreDomainGeometry, type DomainGeometry } from "./quality/domain-geometry.ts";
export { scoreHumanSimilarity, splitPairSides, type PairSide } from "./quality/human-similarity.ts";
export type { InferredVectors } from "./quality/inferred-vectors.ts";
export { scoreReconstruction, type GroupScore, type ReconstructionScore } from "./quality/reconstruction.ts";
export { scoreRelatedHits, type RelatedHits } from "./quality/related-hits.ts";
export { scoreSynonymRecall, type SynonymRecall } from "./quality/synonym-recall.ts";
