import { createLstmWeights, type Tensor } from "@xinci/core";
import { computeFinalLstmStates, type EagerOps } from "@xinci/core/train";
import { createIntTensor, getLastDimension, type PairBatch } from "../pair-batch.ts";
import { applyDense, type Model } from "./model.ts";
import { matchSentences } from "./multi-perspective.ts";

const CHARACTER_WIDTH = 20;
const CHARACTER_UNITS = 50;

/** Each distinct word's characters, composed by an LSTM. */
function computeCharacterFeatures(ops: EagerOps, { tokens, vocabulary }: PairBatch): Tensor {
  const spellings = tokens.map((id) => vocabulary.spellings[id]);
  const rowIndices = new Map([...new Set(spellings.flat())].map((id, row) => [id, row]));
  const shape = [vocabulary.characterCount, CHARACTER_WIDTH];
  const rows = ops.gatherParameterRows(
    "characters",
    shape,
    { deviation: 0.3 },
    createIntTensor(ops, [...rowIndices.keys()]),
  );
  const sequences = spellings.map((ids) => ids.map((id) => rowIndices.get(id)!));
  return computeFinalLstmStates(ops, "spelling", { rows, sequences, units: CHARACTER_UNITS });
}

/** The bilateral multi-perspective matching model of Wang, Hamza and Florian (2017). `hidden` is its BiLSTMs' size. */
export const biMpm: Model = {
  forward(ops, batch, { unit, hidden, perspectives, dropout }) {
    const applyDropout = (x: Tensor) => ops.dropout(x, dropout);
    const createWeights = (name: string, x: Tensor) =>
      createLstmWeights(ops, name, { from: getLastDimension(ops, x), units: hidden });

    const words = applyDropout(
      unit === "word" ? ops.concat([batch.vectors, computeCharacterFeatures(ops, batch)], 1) : batch.vectors,
    );
    const context = applyDropout(ops.biLstm(batch.createSequences(words), createWeights("context", words)));
    const matches = applyDropout(matchSentences(ops, batch, context, perspectives));
    const rows = ops.reshape(matches, [-1, getLastDimension(ops, matches)]);
    const [sentences, length] = ops.getShape(matches);
    const indices = createIntTensor(ops, [...Array(sentences * length).keys()], [sentences, length]);
    const aggregated = ops.biLstmFinal(
      { ...batch.createSequences(rows), indices },
      createWeights("aggregation", rows),
    );
    const features = ops.tanh(
      applyDense(ops, "prediction", applyDropout(ops.concat(batch.splitPairs(aggregated), 1)), 2 * hidden),
    );
    return applyDense(ops, "output", applyDropout(features), 2);
  },
};
