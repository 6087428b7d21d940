import { loadBert, openPairEncoder, type OnProgress } from "@xinci/bert";
import { applyMlp, type Network } from "@xinci/core";
import type { GlossaryEntry } from "@xinci/text";
import type { EncoderSettings } from "../settings.ts";

export const HEAD_NETWORK = "head";
const HIDDEN_SIZE = 640;
const DROPOUT = 0.15;
const MAX_TOKENS = 48;

export interface BackboneOptions {
  /** A local directory or hub id to load instead of the backbone that the model names. */
  backbone?: string;
  onProgress?: OnProgress;
}

/** For each entry, the mean hidden state of the headword followed by that of the definitions. */
export type FeatureExtractor = (entries: readonly GlossaryEntry[]) => Promise<Float32Array[]>;

/** Loads the frozen BERT encoder, which reads "[CLS] headword [SEP] definitions [SEP]". */
export async function openFeatureExtractor(
  settings: EncoderSettings,
  { backbone = settings.backbone, onProgress }: BackboneOptions,
): Promise<FeatureExtractor> {
  const bert = await loadBert(backbone, { layers: settings.layers, onProgress });
  const encoder = await openPairEncoder(bert, { precision: "int8", maxTokens: MAX_TOKENS });
  return async (entries) => {
    const states = await encoder.encode(entries.map(({ word, definitions }) => [word, definitions.join("")]));
    return states.map(([wordState, definitionState]) => Float32Array.of(...wordState, ...definitionState));
  };
}

/** Maps the encoder's features to a centred unit vector of the table that the head was trained on. */
export function createProjectionHead(featureCount: number, dimension: number): Network<"features"> {
  return {
    inputs: { features: { type: "float", shape: ["words", featureCount] } },
    forward: (ops, { features }) =>
      ops.normalise(
        applyMlp(ops, "head", ops.dropout(features, DROPOUT), {
          from: featureCount,
          hidden: HIDDEN_SIZE,
          to: dimension,
        }),
      ),
  };
}
