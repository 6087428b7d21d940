import { stackRows, unstackRows, type ModelFolder } from "@xinci/core";
import { decodeSafetensors } from "@xinci/io";
import { scaleToNorm, type Lexicon } from "@xinci/lexicon";
import type { GlossaryEntry } from "@xinci/text";
import { z } from "zod";
import {
  ANCHOR_VECTORS_FILE,
  ANCHOR_WORDS_FILE,
  SESSION_OPTIONS,
  type EncoderSettings,
} from "../settings.ts";
import { alignTables } from "./align-tables.ts";
import { HEAD_NETWORK, openFeatureExtractor, type BackboneOptions } from "./projection-head.ts";

/** Predicts a centred unit vector in one table's space for each entry. */
export type DirectionEncoder = (entries: readonly GlossaryEntry[]) => Promise<Float32Array[]>;

/** Loads the pretrained encoder and its projection head. The result binds them to a table. */
export async function loadPretrainedEncoder(
  model: ModelFolder,
  settings: EncoderSettings,
  options: BackboneOptions,
): Promise<(lexicon: Lexicon) => DirectionEncoder> {
  const anchors = {
    words: await model.json(ANCHOR_WORDS_FILE, z.array(z.string())),
    vectors: decodeSafetensors(await model.readFile(ANCHOR_VECTORS_FILE), ANCHOR_VECTORS_FILE).weights.get(
      "vectors",
    )!,
  };
  const predict = await model.network<"features">(HEAD_NETWORK, SESSION_OPTIONS);
  const extractFeatures = await openFeatureExtractor(settings, options);
  return (lexicon) => {
    const mapToTable = alignTables(anchors, lexicon);
    return async (entries) => {
      if (entries.length === 0) return [];
      const features = await extractFeatures(entries);
      const directions = await predict({ features: stackRows(features, features[0].length) });
      return unstackRows(directions).map((direction) => scaleToNorm(mapToTable(direction)));
    };
  };
}
