import { stackRows, TableFrame } from "@xinci/core";
import { computeSquaredDistances, trainStage, type RunOptions, type TrainedModel } from "@xinci/core/train";
import { hasLetter, scoreValidation, splitSubwords, type TrainingSet } from "@xinci/lexicon";
import { createMimicEncoder, createMimicNetwork, collateMimicBatch } from "./mimic17.ts";
import { selectFrequentTokens, indexTokens } from "./token-vocabulary.ts";
import { createTrainedModel } from "./trained-model.ts";

const SCHEDULE = { epochs: 8, batchSize: 512, learningRate: 0.01 };
const MAX_CHARACTERS = 12_000;
const MAX_WORD_LENGTH = 20;

/** Learns from the spelling of the table's frequent words. The dictionary only selects the validation words. */
export async function trainMimic17(set: TrainingSet, run: RunOptions = {}): Promise<TrainedModel> {
  const { lexicon } = set;
  const { keys, dimension, table } = lexicon;
  const normalizer = TableFrame.of(lexicon);
  const rows = [...lexicon.common].filter(
    (row) => hasLetter(keys[row]) && keys[row].length <= MAX_WORD_LENGTH,
  );
  const tokens = selectFrequentTokens(
    rows.flatMap((row) => splitSubwords(keys[row])),
    MAX_CHARACTERS,
  );
  const characters = indexTokens(tokens);
  const network = createMimicNetwork(tokens.length, dimension);
  const weights = await trainStage(
    {
      name: "mimic17",
      network,
      examples: rows,
      getSequenceLength: (row) => keys[row].length,
      collateBatch(batch) {
        const targetVectors = stackRows(
          batch.map((row) => normalizer.transform(table.row(row))),
          dimension,
        );
        return {
          inputs: collateMimicBatch(
            batch.map((row) => keys[row]),
            characters,
          ),
          loss: (ops, predicted) =>
            ops.mean(computeSquaredDistances(ops, predicted, ops.constant(targetVectors))),
        };
      },
      validate: (predict) => scoreValidation(set, createMimicEncoder(predict, characters, normalizer)),
      ...SCHEDULE,
    },
    run,
  );
  return createTrainedModel("mimic17", { lexicon, normalizer, rows, network, weights, tokens });
}
