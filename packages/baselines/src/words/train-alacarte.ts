import { stackRows, TableFrame } from "@xinci/core";
import { fitRidge, type RunOptions, type TrainedModel } from "@xinci/core/train";
import { XinciError } from "@xinci/io";
import { Vocabulary, type TrainingSet } from "@xinci/lexicon";
import { createAlacarteNetwork, LINEAR_MAP } from "./alacarte.ts";
import { computeContextMean } from "./context.ts";
import { collectTargets, createTrainedModel, type ContextOptions } from "./trained-model.ts";

const L2_PENALTY = 1;

/** Khodak et al. (2018): a closed-form ridge regression. */
export async function trainAlacarte(
  set: TrainingSet,
  run: RunOptions = {},
  options: ContextOptions = {},
): Promise<TrainedModel> {
  const { lexicon } = set;
  const { dimension } = lexicon;
  const normalizer = TableFrame.of(lexicon);
  const vocabulary = new Vocabulary(lexicon);
  const examples = (await collectTargets(set, run, options)).flatMap((target) => {
    const mean = computeContextMean(target, vocabulary, normalizer);
    return mean ? [{ row: target.row, mean }] : [];
  });
  if (examples.length === 0) {
    throw new XinciError(
      "DICTIONARY_NO_CONTEXT",
      "No definition contains a word of the table. Use a dictionary in the table's language.",
    );
  }

  // A constant feature of 1 makes the solution's last row the bias.
  const contexts = stackRows(
    examples.map(({ mean }) => mean),
    dimension + 1,
  );
  examples.forEach((_, index) => (contexts.data[index * (dimension + 1) + dimension] = 1));
  const targetVectors = stackRows(
    examples.map(({ row }) => normalizer.transform(lexicon.table.row(row))),
    dimension,
  );
  const { data } = fitRidge(contexts, targetVectors, L2_PENALTY);
  const weights = new Map([
    [`${LINEAR_MAP}.weight`, { shape: [dimension, dimension], data: data.subarray(0, dimension ** 2) }],
    [`${LINEAR_MAP}.bias`, { shape: [dimension], data: data.subarray(dimension ** 2) }],
  ]);
  return createTrainedModel("alacarte", {
    lexicon,
    normalizer,
    rows: examples.map(({ row }) => row),
    network: createAlacarteNetwork(dimension),
    weights,
  });
}
