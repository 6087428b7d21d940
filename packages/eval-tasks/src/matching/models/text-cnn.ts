import { applyConvolution } from "@xinci/core";
import { getLastDimension } from "../pair-batch.ts";
import { compareSentences, type Model } from "./model.ts";

const WINDOWS = [3, 4, 5];

/** Kim (2014), on each sentence. `hidden` is the number of feature maps for each window. */
export const textCnn: Model = {
  defaults: { dropout: 0.5 },
  forward(ops, batch, settings) {
    const embedded = batch.gatherRows(batch.vectors);
    const sizes = { from: getLastDimension(ops, embedded), to: settings.hidden };
    const maps = WINDOWS.map((window) =>
      applyConvolution(ops, `window${window}`, embedded, { ...sizes, window }),
    );
    const maxOverTime = ops.max(ops.mul(ops.relu(ops.concat(maps, 2)), batch.mask), 1);
    return compareSentences(ops, batch, ops.reshape(maxOverTime, [0, -1]), settings);
  },
};
