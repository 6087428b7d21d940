import {
  dense,
  createFloatArray,
  createLstmWeights,
  padSequences,
  unstackRows,
  type Arrays,
  type Network,
  type Ops,
  type Tensor,
} from "@xinci/core";
import { z } from "zod";
import { trainingShape, widthSchema } from "../parse-settings.ts";
import { standardiseVector, type StandardScale } from "../standard-scale.ts";

export const settingsSchema = z.object({
  ...trainingShape,
  /** "crf" scores entire tag sequences; "softmax" tags each word independently. */
  decoder: z.enum(["crf", "softmax"]),
  /** The LSTM's units in each direction. */
  hidden: widthSchema,
});

export type TaggerSettings = z.infer<typeof settingsSchema>;

export const DEFAULT_SETTINGS: TaggerSettings = {
  decoder: "crf",
  hidden: 200,
  dropout: 0.3,
  epochs: 10,
  batchSize: 32,
  learningRate: 0.01,
};

/** A tagger's configuration: everything but its weights and its table. */
export interface TaggerConfig {
  settings: TaggerSettings;
  tags: string[];
  scale: StandardScale;
}

export type TaggerInput = "rows" | "indices" | "lengths";

export function getTransitions(ops: Ops, { tags }: TaggerConfig): Tensor {
  return ops.parameter("transitions", [tags.length + 1, tags.length + 1], { fill: 0 });
}

/** The output is flat: the emission scores, [batch, length, tags], followed by the CRF's transitions. */
export function createTaggerNetwork(config: TaggerConfig): Network<TaggerInput> {
  const { decoder, hidden, dropout } = config.settings;
  const width = config.scale.mean.length + 1;
  return {
    inputs: {
      rows: { type: "float", shape: ["words", width] },
      indices: { type: "int", shape: ["batch", "length"] },
      lengths: { type: "int", shape: ["batch"] },
    },
    forward(ops, { rows, indices, lengths }) {
      const weights = createLstmWeights(ops, "lstm", { from: width, units: hidden });
      const states = ops.biLstm({ rows: ops.dropout(rows, dropout), indices, lengths }, weights);
      const emissions = dense(ops, "emissions", ops.dropout(states, dropout), {
        from: 2 * hidden,
        to: config.tags.length,
      });
      const scores = decoder === "crf" ? [emissions, getTransitions(ops, config)] : [emissions];
      return ops.concat(
        scores.map((part) => ops.reshape(part, [-1])),
        0,
      );
    },
  };
}

/** Unknown words share one row: zeros, and a 1 in an extra column, whose weights are their learnt vector. */
export function collateTaggerInputs(
  sentences: readonly (readonly string[])[],
  findVector: (word: string) => Float32Array | undefined,
  scale: StandardScale,
): Arrays<TaggerInput> {
  const rowIndices = new Map<Float32Array | undefined, number>([[undefined, 0]]);
  const getRowIndex = (word: string) => rowIndices.getOrInsert(findVector(word), rowIndices.size);
  const { ids, lengths } = padSequences(sentences.map((words) => words.map(getRowIndex)));
  const rows = createFloatArray(rowIndices.size, scale.mean.length + 1);
  const views = unstackRows(rows);
  for (const [vector, row] of rowIndices) {
    if (vector) standardiseVector(vector, scale, views[row]);
    else views[row][scale.mean.length] = 1;
  }
  return { rows, indices: ids, lengths };
}
