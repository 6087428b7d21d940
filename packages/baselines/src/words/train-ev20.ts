import { createFloatArray, stackRows, TableFrame, type Random } from "@xinci/core";
import { trainStage, type Batch, type RunOptions, type TrainedModel } from "@xinci/core/train";
import { scoreValidation, Vocabulary, scaleToNorm, type TrainingSet } from "@xinci/lexicon";
import {
  createEstimatorEncoder,
  createEstimatorNetwork,
  extractFeatures,
  encodeEntry,
  collateEstimatorBatch,
  type EstimatorInput,
  type EncodedEntry,
} from "./ev20.ts";
import { selectFrequentTokens, indexTokens } from "./token-vocabulary.ts";
import { collectTargets, createTrainedModel, type ContextOptions } from "./trained-model.ts";

const SCHEDULE = { epochs: 3, batchSize: 1024, learningRate: 0.04 };
const MAX_TOKENS = 16_000;
const NEGATIVE_COUNT = 5;

/** Trains both estimates by negative sampling against the table's vectors, which are frozen. */
export async function trainEv20(
  set: TrainingSet,
  run: RunOptions = {},
  options: ContextOptions = {},
): Promise<TrainedModel> {
  const { lexicon } = set;
  const { dimension, common } = lexicon;
  const normalizer = TableFrame.of(lexicon);
  const vocabulary = new Vocabulary(lexicon);
  const targets = await collectTargets(set, run, options);
  const features = targets.map((target) => extractFeatures(target, vocabulary));
  const tokens = {
    clues: selectFrequentTokens(
      features.flatMap(({ clues }) => clues),
      MAX_TOKENS,
    ),
    subwords: selectFrequentTokens(
      features.flatMap(({ subwords }) => subwords),
      MAX_TOKENS,
    ),
  };
  const ids = { clues: indexTokens(tokens.clues), subwords: indexTokens(tokens.subwords) };
  const network = createEstimatorNetwork({ clues: ids.clues.size, subwords: ids.subwords.size }, dimension);

  function collateBatch(batch: (EncodedEntry & { row: number })[], random: Random): Batch<EstimatorInput> {
    const sampledRows = batch.flatMap(({ row }) => [
      row,
      ...Array.from({ length: NEGATIVE_COUNT }, () => common[random.nextInteger(common.length)]),
    ]);
    const { data } = stackRows(
      sampledRows.map((row) => scaleToNorm(lexicon.getCentredVector(row))),
      dimension,
    );
    const signs = createFloatArray(1 + NEGATIVE_COUNT);
    signs.data.fill(1)[0] = -1;
    return {
      inputs: collateEstimatorBatch(batch, dimension),
      loss(ops, estimates) {
        const scores = ops.rowProducts(
          estimates,
          ops.constant({ shape: [batch.length, 1 + NEGATIVE_COUNT, dimension], data }),
        );
        return ops.mean(ops.log(ops.add(ops.exp(ops.mul(scores, ops.constant(signs))), 1)));
      },
    };
  }

  const weights = await trainStage(
    {
      name: "ev20",
      network,
      examples: targets.map((target) => ({
        row: target.row,
        ...encodeEntry(target, vocabulary, ids, normalizer),
      })),
      getSequenceLength: ({ clues }) => clues.length,
      collateBatch,
      validate: (predict) => scoreValidation(set, createEstimatorEncoder(predict, ids, normalizer)),
      ...SCHEDULE,
    },
    run,
  );
  return createTrainedModel("ev20", {
    lexicon,
    normalizer,
    rows: targets.map(({ row }) => row),
    network,
    weights,
    tokens,
  });
}
