import { unstackRows, type Predict } from "@xinci/core";
import { addScaled, type Prediction, type Vocabulary } from "@xinci/lexicon";
import type { GlossaryEntry } from "@xinci/text";
import { computeTopAttributions } from "./attributions.ts";
import type { Evidence } from "./candidates/candidate-retriever.ts";
import { collateBatch, type FeatureContext } from "./features/collate-batch.ts";
import type { EvidenceInput, EvidenceOutput } from "./network.ts";
import type { Whitener } from "./whitening.ts";

/** Small enough for the vectors and hidden states of a batch to stay in the CPU cache. */
const BATCH_SIZE = 8;
/** Candidates are padded to a multiple of this, whatever else is in the batch, so that rounding is the same too. */
const PADDING_MULTIPLE = 8;
/** Fraction of `lexicon.mean` subtracted from the predicted vector. Larger values raise MRR and lower the cosine. */
const MEAN_REMOVAL_FRACTION = 0.15;
/** Larger exponents bring synonyms and the definition's own words forward, and lower overlap@10 and the cosine. */
const WHITENING_EXPONENTS = { match: 0.12, mismatch: 0.35 };

export interface NetworkPrediction extends Prediction {
  pooledState: Float32Array;
  /** The probability that the definition is a real one, and agrees with the spelling. */
  matchProbability: number;
}

export interface Predictor extends FeatureContext {
  predict: Predict<EvidenceInput, EvidenceOutput>;
  /** Format 1 models have none. */
  whiten?: Whitener;
}

interface IndexedEvidence extends Evidence {
  index: number;
}

/** Returns the weighted sum of the candidates of each entry, or undefined for an entry without candidates. */
export async function predictVectors(
  predictor: Predictor,
  entries: readonly GlossaryEntry[],
  vocabulary: Vocabulary,
): Promise<(NetworkPrediction | undefined)[]> {
  const { retriever, predict, whiten } = predictor;
  const { mean, dimension } = retriever.lexicon;
  const predictions = Array.from<NetworkPrediction | undefined>({ length: entries.length });

  async function predictBatch(batch: readonly IndexedEvidence[], slotCount: number): Promise<void> {
    const outputs = await predict(collateBatch(batch, predictor, slotCount));
    const [offsets, weights, pooledStates] = [outputs.offset, outputs.weights, outputs.pooledState].map(
      unstackRows,
    );
    batch.forEach(({ index, candidates }, row) => {
      const matchProbability = 1 / (1 + Math.exp(-outputs.matchLogit.data[row]));
      const exponent =
        matchProbability * WHITENING_EXPONENTS.match + (1 - matchProbability) * WHITENING_EXPONENTS.mismatch;
      const offset = whiten?.(offsets[row], exponent) ?? offsets[row];
      const vector = addScaled(new Float32Array(dimension), mean, 1 - MEAN_REMOVAL_FRACTION);
      predictions[index] = {
        vector: addScaled(vector, offset, retriever.centredNorm),
        pooledState: pooledStates[row],
        matchProbability,
        explain: () => computeTopAttributions(candidates, weights[row]),
      };
    });
  }

  // A batch is submitted as soon as it is full, so that a worker thread can run it during further retrieval.
  const buckets = new Map<number, IndexedEvidence[]>();
  const requests: Promise<void>[] = [];
  for (const [index, entry] of entries.entries()) {
    const evidence = { index, ...retriever.retrieveCandidates(entry, vocabulary) };
    const slotCount = Math.ceil(evidence.candidates.length / PADDING_MULTIPLE) * PADDING_MULTIPLE;
    if (slotCount === 0) continue;
    const bucket = buckets.getOrInsert(slotCount, []);
    if (bucket.push(evidence) === BATCH_SIZE) requests.push(predictBatch(bucket.splice(0), slotCount));
  }
  for (const [slotCount, bucket] of buckets)
    if (bucket.length > 0) requests.push(predictBatch(bucket, slotCount));
  await Promise.all(requests);
  return predictions;
}
