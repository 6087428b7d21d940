import { unstackRows, type FloatArray } from "@xinci/core";
import { addScaled, computeMeanVector } from "@xinci/lexicon";
import { foldScript } from "@xinci/text";
import type { VectorTable } from "@xinci/vectors";
import type { Model } from "../model/open-model.ts";
import { readEmbeddings } from "../read-model-table.ts";
import { splitWithoutOwnToken } from "./subwords.ts";

/** The Chinese words that both the model and the reference table have, on which the estimators are fitted. */
export interface Anchors {
  ids: number[];
  /** Each anchor's tokens without its own; empty for a single character. */
  subwordIds: number[][];
  referenceVectors: Float32Array[];
  /** The mean of the anchors' embeddings. */
  mean: Float32Array;
  /** Each anchor's embedding minus `mean`: [anchors, dimension]. */
  offsets: FloatArray;
}

const MIN_ANCHOR_COUNT = 200;
/** Limits `offsets` to 128 MB. */
const MAX_ANCHOR_VALUES = 32e6;
const MAX_ANCHOR_COUNT = 16_000;

/** Selects the most frequent shared words other than `excludedWords`. Undefined if there are too few. */
export async function selectAnchors(
  model: Model,
  idByWord: ReadonlyMap<string, number>,
  referenceTable: VectorTable,
  excludedWords: readonly string[],
): Promise<Anchors | undefined> {
  const excludedKeys = new Set(excludedWords.map((word) => foldScript(word)));
  const words = referenceTable.words
    .filter(
      (word) => idByWord.has(word) && /\p{Script=Han}/u.test(word) && !excludedKeys.has(foldScript(word)),
    )
    .slice(0, Math.min(MAX_ANCHOR_COUNT, MAX_ANCHOR_VALUES / model.dimension));
  if (words.length < MIN_ANCHOR_COUNT) return undefined;

  const ids = words.map((word) => idByWord.get(word)!);
  const offsets = { shape: [ids.length, model.dimension], data: await readEmbeddings(model, ids) };
  const mean = computeMeanVector(unstackRows(offsets));
  for (const row of unstackRows(offsets)) addScaled(row, mean, -1);
  return {
    ids,
    subwordIds: words.map((word) => splitWithoutOwnToken(model, idByWord, word)),
    referenceVectors: words.map((word) => referenceTable.row(referenceTable.indexOf(word))),
    mean,
    offsets,
  };
}
