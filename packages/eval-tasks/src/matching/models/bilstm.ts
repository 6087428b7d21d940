import { createLstmWeights } from "@xinci/core";
import { getLastDimension } from "../pair-batch.ts";
import { compareSentences, type Model } from "./model.ts";

/** A sentence's vector is the last state of each direction. `hidden` is the number of units in each. */
export const biLstm: Model = {
  forward(ops, batch, settings) {
    const rows = ops.dropout(batch.vectors, settings.dropout);
    const weights = createLstmWeights(ops, "lstm", {
      from: getLastDimension(ops, rows),
      units: settings.hidden,
    });
    return compareSentences(ops, batch, ops.biLstmFinal(batch.createSequences(rows), weights), settings);
  },
};
