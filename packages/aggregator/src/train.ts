import { stackRows, type Random, type TableFrame } from "@xinci/core";
import {
  computeLogDistanceLoss,
  trainStage,
  type RunOptions,
  type Stage,
  type TrainedModel,
} from "@xinci/core/train";
import { scoreValidation, type Target, type TrainingSet } from "@xinci/lexicon";
import { createNetworkCombiner, collateAggregatorBatch } from "./combine.ts";
import { encodeByTexts, encodeEntryTexts, memoizeEncoder, type TextEncoder } from "./encode-by-texts.ts";
import { createAggregatorNetwork } from "./network.ts";
import { NETWORK, type AggregatorSettings } from "./settings.ts";

/** The optimisation settings of the aggregator's stage. */
export type AggregatorSchedule = Pick<
  Stage<never, never>,
  "epochs" | "batchSize" | "learningRate" | "constantRate" | "l2" | "maxGradientNorm" | "earlyStopping"
>;

const DEFAULT_SCHEDULE: AggregatorSchedule = { epochs: 4, batchSize: 128, learningRate: 0.0005 };
const SUBSET_PROBABILITY = 0.3;

/** With `SUBSET_PROBABILITY`, keeps an ordered subset of at least two vectors, so that training covers every count. */
function sampleTextSubset(vectors: Float32Array[], random: Random): Float32Array[] {
  if (random.next() >= SUBSET_PROBABILITY) return vectors;
  const kept = new Set(random.shuffle(vectors).slice(0, 2 + random.nextInteger(vectors.length - 1)));
  return vectors.filter((vector) => kept.has(vector));
}

export interface AggregatorTraining {
  set: TrainingSet;
  frame: TableFrame;
  /** The trained first stage. */
  encodeTexts: TextEncoder;
  settings: AggregatorSettings;
  schedule?: AggregatorSchedule;
}

/** Trains on the words that have several texts, and returns the networks to save with the first stage's. */
export async function trainAggregator(
  { set, frame, encodeTexts, settings, schedule = DEFAULT_SCHEDULE }: AggregatorTraining,
  run?: RunOptions,
): Promise<TrainedModel["networks"]> {
  if (settings.kind === "linear") return {};
  const hasMultipleDefinitions = ({ definitions }: Target) => definitions.length > 1;
  const targets = set.targets.filter(hasMultipleDefinitions);
  const examples = (await encodeEntryTexts(targets, encodeTexts))
    .map((vectors, index) => ({
      vectors,
      target: frame.transform(set.lexicon.table.row(targets[index].row)),
    }))
    .filter(({ vectors }) => vectors.length > 1);

  // Without examples no step is taken, and only the residual network is useful untrained: it returns the mean.
  const network = createAggregatorNetwork(
    examples.length > 0 ? settings : { ...settings, residual: true },
    frame.dimension,
  );
  const validationSet = { ...set, validation: set.validation.filter(hasMultipleDefinitions) };
  const encodeCached = memoizeEncoder(encodeTexts);
  const weights = await trainStage(
    {
      name: NETWORK,
      network,
      examples,
      getSequenceLength: () => settings.slots,
      collateBatch(batch, random) {
        const words = batch.map(({ vectors }) => sampleTextSubset(vectors, random));
        const expected = stackRows(
          batch.map(({ target }) => target),
          frame.dimension,
        );
        return {
          inputs: collateAggregatorBatch(words, settings.slots),
          loss: (ops, predicted) => computeLogDistanceLoss(ops, predicted, ops.constant(expected)),
        };
      },
      validate: (predict) =>
        scoreValidation(
          validationSet,
          encodeByTexts(encodeCached, createNetworkCombiner(predict, settings), frame),
        ),
      ...schedule,
    },
    run,
  );
  return { [NETWORK]: { network, weights } };
}
