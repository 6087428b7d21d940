import { createFloatArray, stackRows, unstackRows, type ModelFolder, type Predict } from "@xinci/core";
import { z } from "zod";
import { clampConfidence, predictOverlap } from "../confidence.ts";
import type { FeatureContext } from "../features/collate-batch.ts";
import { getPooledStateSize, type EvidenceInput, type EvidenceOutput } from "../network.ts";
import { predictVectors } from "../predict-vectors.ts";
import { NETWORK, SESSION_OPTIONS, settingsSchema } from "../settings.ts";
import type { Encoder, Prediction, Vocabulary } from "@xinci/lexicon";
import type { GlossaryEntry } from "@xinci/text";
import { NeighbourRetriever } from "./neighbour-retriever.ts";
import { refineVector } from "./refine-vector.ts";
import type { RefinerInput } from "./refiner-features.ts";

/** A format 1 network has one output: the pooled state, the offset and the weights, concatenated. */
function splitOutput(
  predict: Predict<EvidenceInput>,
  pooledSize: number,
): Predict<EvidenceInput, EvidenceOutput> {
  return async (inputs) => {
    const [batchSize, slotCount, dimension] = inputs.pieces.shape;
    const rows = unstackRows(await predict(inputs));
    const sliceColumns = (start: number, size: number) =>
      stackRows(
        rows.map((row) => row.subarray(start, start + size)),
        size,
      );
    return {
      pooledState: sliceColumns(0, pooledSize),
      offset: sliceColumns(pooledSize, dimension),
      weights: sliceColumns(pooledSize + dimension, slotCount),
      matchLogit: createFloatArray(batchSize, 1),
    };
  };
}

/** Loads the networks of a format 1 model directory, which may include a second network, the refiner. */
export async function loadNetworks(
  model: ModelFolder,
  coefficients: Float32Array,
): Promise<(context: FeatureContext) => Encoder> {
  const settings = model.settings(settingsSchema);
  const predict = splitOutput(await model.network(NETWORK, SESSION_OPTIONS), getPooledStateSize(settings));
  const refiner = settings.neighbours
    ? await model.network<RefinerInput>("refiner", SESSION_OPTIONS)
    : undefined;
  const confidenceScale = refiner ? await model.json("refiner-confidence.json", z.number()) : 1;

  return (context) => {
    const neighbourRetriever = NeighbourRetriever.create(context.retriever);

    async function predictEntry(
      entry: GlossaryEntry,
      vocabulary: Vocabulary,
    ): Promise<Prediction | undefined> {
      const [prediction] = await predictVectors({ ...context, predict }, [entry], vocabulary);
      if (!prediction) return undefined;
      if (!refiner || !neighbourRetriever)
        return {
          ...prediction,
          confidence: clampConfidence(predictOverlap(coefficients, prediction.pooledState)),
        };
      const { vector, expectedOverlap } = await refineVector(refiner, neighbourRetriever, entry, prediction);
      return { ...prediction, vector, confidence: clampConfidence(expectedOverlap * confidenceScale) };
    }

    return async (entries, vocabulary) => {
      // Entries are predicted one at a time: the refiner amplifies the rounding differences between batch sizes.
      const predictions = [];
      for (const entry of entries) predictions.push(await predictEntry(entry, vocabulary));
      return predictions;
    };
  };
}
