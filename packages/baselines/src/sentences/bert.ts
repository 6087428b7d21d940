import {
  openBertStates,
  openPooledBert,
  type Bert,
  type BertEncoderOptions,
  type SentenceEncoder,
} from "@xinci/bert";
import { XinciError } from "@xinci/io";
import { MIN_LAYERS, poolByDissection } from "./sbert-wk.ts";

/** The last layer's [CLS] state, or the maximum or mean over all its tokens. */
export const bertEncoder: (
  bert: Bert,
  pooling: "cls" | "max" | "mean",
  options?: BertEncoderOptions,
) => Promise<SentenceEncoder> = openPooledBert;

export async function sbertWkEncoder(bert: Bert, options?: BertEncoderOptions): Promise<SentenceEncoder> {
  if (bert.config.layerCount < MIN_LAYERS) {
    throw new XinciError(
      "BACKBONE_TOO_SHALLOW",
      `SBERT-WK needs at least ${MIN_LAYERS} layers, and the backbone has ${bert.config.layerCount}.`,
      { details: { limit: MIN_LAYERS } },
    );
  }
  return openBertStates(bert, poolByDissection, options);
}
