import type { Predict } from "@xinci/core";
import type { GlossaryEntry } from "@xinci/text";
import type { NetworkPrediction } from "../predict-vectors.ts";
import type { NeighbourRetriever } from "./neighbour-retriever.ts";
import { computeRefinerInputs, TOP_K, type RefinerInput } from "./refiner-features.ts";

/** Moves a predicted vector relative to its nearest neighbours. */
export async function refineVector(
  refiner: Predict<RefinerInput>,
  neighbourRetriever: NeighbourRetriever,
  entry: GlossaryEntry,
  prediction: NetworkPrediction,
): Promise<{ vector: Float32Array; expectedOverlap: number }> {
  const neighbours = neighbourRetriever.findNeighbours(entry.word, prediction.vector);
  const { data } = await refiner(
    computeRefinerInputs(entry, prediction, neighbours, neighbourRetriever.retriever),
  );
  const dimension = prediction.vector.length;
  // After the vector comes, for each neighbour, the logit that it is among the true vector's TOP_K.
  const topLogits = data.slice(dimension).sort().subarray(-TOP_K);
  return {
    vector: data.subarray(0, dimension),
    expectedOverlap: topLogits.reduce((sum, logit) => sum + 1 / (1 + Math.exp(-logit)), 0) / TOP_K,
  };
}
