import {
  dense,
  createLstmWeights,
  mapInBatches,
  padSequences,
  unstackRows,
  type Arrays,
  type Network,
  type Predict,
  type TableFrame,
} from "@xinci/core";
import { hasLetter, splitSubwords, type Encoder } from "@xinci/lexicon";
import { UNKNOWN_ID } from "./token-vocabulary.ts";

export type MimicInput = "ids" | "lengths" | "rows";

const CHARACTER_DIMENSION = 128;
const LSTM_UNITS = 128;
const HIDDEN_SIZE = 256;
const DROPOUT = 0.2;

/** Pinter et al. (2017): a character BiLSTM's two final states, through a tanh layer. */
export function createMimicNetwork(characterCount: number, dimension: number): Network<MimicInput> {
  return {
    inputs: {
      rows: { type: "int", shape: ["characters"] },
      ids: { type: "int", shape: ["words", "spelling"] },
      lengths: { type: "int", shape: ["words"] },
    },
    forward(ops, { rows, ids, lengths }) {
      const embeddings = ops.parameter("characters", [characterCount + 1, CHARACTER_DIMENSION], {
        deviation: 0.3,
      });
      const states = ops.biLstmFinal(
        { rows: ops.dropout(ops.gather(embeddings, rows), DROPOUT), indices: ids, lengths },
        createLstmWeights(ops, "lstm", { from: CHARACTER_DIMENSION, units: LSTM_UNITS }),
      );
      const hidden = ops.tanh(dense(ops, "hidden", states, { from: 2 * LSTM_UNITS, to: HIDDEN_SIZE }));
      return dense(ops, "output", hidden, { from: HIDDEN_SIZE, to: dimension });
    },
  };
}

export function collateMimicBatch(
  words: readonly string[],
  characters: ReadonlyMap<string, number>,
): Arrays<MimicInput> {
  const spellings = words.map((word) =>
    splitSubwords(word).map((subword) => characters.get(subword) ?? UNKNOWN_ID),
  );
  const rows = new Map([...new Set(spellings.flat())].map((id, row) => [id, row]));
  const { ids, lengths } = padSequences(spellings.map((spelling) => spelling.map((id) => rows.get(id)!)));
  return { ids, lengths, rows: { shape: [rows.size], data: Int32Array.from(rows.keys()) } };
}

export function createMimicEncoder(
  predict: Predict<MimicInput>,
  characters: ReadonlyMap<string, number>,
  normalizer: TableFrame,
): Encoder {
  const hasEvidence = (word: string) =>
    splitSubwords(word).some((subword) => characters.has(subword) && hasLetter(subword));
  return (entries) =>
    mapInBatches(
      entries.map(({ word }) => word),
      { batchSize: 256, getSequenceLength: ({ length }) => length },
      async (words) =>
        unstackRows(await predict(collateMimicBatch(words, characters))).map((vector, index) =>
          hasEvidence(words[index]) ? { vector: normalizer.inverseTransform(vector) } : undefined,
        ),
    );
}
