import { mapInBatches, unstackRows, type Predict } from "@xinci/core";
import { decodeViterbi } from "@xinci/core/train";
import type { VectorTable } from "@xinci/vectors";
import { createVectorLookup } from "../table-lookups.ts";
import { collateTaggerInputs, type TaggerConfig, type TaggerInput } from "./network.ts";

const BATCH_SIZE = 32;

export interface Decoder {
  config: TaggerConfig;
  table: VectorTable;
  predict: Predict<TaggerInput>;
}

export function decodeTags(
  sentences: readonly (readonly string[])[],
  { config, table, predict }: Decoder,
): Promise<string[][]> {
  const { settings, tags, scale } = config;
  const findVector = createVectorLookup(table);
  return mapInBatches(
    sentences,
    { batchSize: BATCH_SIZE, getSequenceLength: ({ length }) => length },
    async (batch) => {
      // The LSTM needs at least one time step, also for an empty sentence.
      const inputs = collateTaggerInputs(
        batch.map((words) => (words.length > 0 ? words : [""])),
        findVector,
        scale,
      );
      const { data } = await predict(inputs);
      const stride = inputs.indices.shape[1] * tags.length;
      const transitions = {
        shape: [tags.length + 1, tags.length + 1],
        data: data.subarray(batch.length * stride),
      };
      return batch.map(({ length }, row) => {
        const emissions = data.subarray(row * stride, row * stride + length * tags.length);
        const path =
          settings.decoder === "crf"
            ? decodeViterbi(emissions, transitions)
            : unstackRows({ shape: [length, tags.length], data: emissions }).map((scores) =>
                scores.indexOf(Math.max(...scores)),
              );
        return path.map((tag) => tags[tag]);
      });
    },
  );
}
