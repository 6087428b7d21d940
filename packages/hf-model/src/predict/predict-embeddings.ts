import { fileURLToPath } from "node:url";
import { openSpanEncoder, type OnProgress } from "@xinci/bert";
import { splitIntoChunks } from "@xinci/core";
import { Embedder } from "@xinci/embedder";
import { readGlossary, type GlossaryEntry } from "@xinci/text";
import type { Model } from "../model/open-model.ts";
import type { Term } from "../tokenizer/plan-tokens.ts";
import { selectAnchors } from "./anchors.ts";
import { blendOffsets, calibrateOnHiddenStates, calibrateOnTokens, type Calibration } from "./calibrate.ts";
import {
  createEncodingNeighbourEstimator,
  createReferenceNeighbourEstimator,
  createRidgeEstimator,
  createSubwordMeanEstimator,
  type Estimator,
  type Query,
} from "./estimators.ts";
import { isBertModel, loadEncoder } from "./load-encoder.ts";
import { computeMeanRow, splitWithoutOwnToken } from "./subwords.ts";

export interface PredictOptions {
  /** The directory of the xinci model that embeds the definitions. Default: the built-in one. */
  model?: string;
  onProgress?: OnProgress;
}

export interface Predictions {
  /** For each term; undefined where its definitions give no evidence. */
  embeddings: (Float32Array | undefined)[];
  calibration: Calibration;
}

/** Common words with model-written definitions, on which the blend is calibrated for each model. */
const CALIBRATION_PATH = fileURLToPath(new URL("../../data/calibration.tsv", import.meta.url));
const MIN_CALIBRATION_WORDS = 24;
/** Each step of the search encodes one sentence per word. */
const MAX_HIDDEN_STATE_WORDS = 48;
/** More layers cost more time, and did not bring sentence embeddings closer. */
const MAX_ENCODING_LAYERS = 4;
/** Least squares shrinks predictions towards the mean. Partly undoing that brings an encoder's outputs closer. */
const ENCODER_OFFSET_SCALE = 1.3;
const TERMS_PER_BATCH = 256;

/** Embeds each entry with its word removed from the reference table, so that the vector follows the definition. */
async function embedDefinitions(
  embedder: Embedder,
  entries: readonly GlossaryEntry[],
  onProgress?: OnProgress,
): Promise<Map<string, Float32Array>> {
  const { vectors } = await embedder.extend(
    entries.map(({ word, definitions, examples }) => ({ word, definitions, examples })),
    {
      replaceBeyond: -1,
      separateTerms: false,
      onProgress: (done, total) => onProgress?.("embedding definitions", done, total),
    },
  );
  return new Map(vectors.map(({ word, vector }) => [word, vector]));
}

/** For each query, the offsets of all estimators. */
async function runEstimators(
  estimators: readonly Estimator[],
  queries: readonly Query[],
): Promise<Float32Array[][]> {
  const results: Float32Array[][] = [];
  for (const estimate of estimators) results.push(await estimate(queries));
  return queries.map((_, index) => results.map((offsets) => offsets[index]));
}

/** Predicts input embeddings as a blend of several estimators, calibrated on the model itself. */
export async function predictEmbeddings(
  model: Model,
  terms: readonly Term[],
  { model: methodDirectory, onProgress }: PredictOptions,
): Promise<Predictions> {
  const uncalibrated: Predictions = { embeddings: [], calibration: { objective: "none", sampleCount: 0 } };
  const idByWord = model.tokenizer.listWords();
  const calibrationEntries = await readGlossary(CALIBRATION_PATH);
  const heldOutEntries = calibrationEntries.filter(({ word }) => idByWord.has(word));
  const hasHeldOutTokens = heldOutEntries.length >= MIN_CALIBRATION_WORDS;
  const calibrationTerms = (hasHeldOutTokens ? heldOutEntries : calibrationEntries)
    .map((entry) => ({
      text: entry.word,
      entry,
      subwordIds: splitWithoutOwnToken(model, idByWord, entry.word),
    }))
    .filter(({ subwordIds }) => subwordIds.length > 1)
    .slice(0, hasHeldOutTokens ? undefined : MAX_HIDDEN_STATE_WORDS);
  const canCalibrate =
    calibrationTerms.length >= MIN_CALIBRATION_WORDS && (hasHeldOutTokens || isBertModel(model));
  if (terms.length === 0 || !canCalibrate) return uncalibrated;

  const embedder = await Embedder.load({ model: methodDirectory });
  const anchors = await selectAnchors(
    model,
    idByWord,
    embedder.table,
    calibrationTerms.map(({ text }) => text),
  );
  if (!anchors) return uncalibrated;
  const createQueries = async (batch: readonly Term[], referenceVectors: ReadonlyMap<string, Float32Array>) =>
    Promise.all(
      batch.map(async ({ entry, subwordIds }): Promise<Query> => ({
        subwordIds,
        subwordMean: (await computeMeanRow(subwordIds, model.readEmbedding)) ?? anchors.mean,
        definition: [...entry.definitions, ...(entry.examples ?? [])].join(""),
        referenceVector: referenceVectors.get(entry.word) ?? new Float32Array(embedder.table.dimension),
      })),
    );
  const calibrationQueries = await createQueries(
    calibrationTerms,
    await embedDefinitions(
      embedder,
      calibrationTerms.map(({ entry }) => entry),
    ),
  );

  const estimators = [
    createSubwordMeanEstimator(anchors),
    await createRidgeEstimator(model, anchors),
    await createReferenceNeighbourEstimator(anchors),
  ];
  const bert = isBertModel(model)
    ? await loadEncoder(model, hasHeldOutTokens ? MAX_ENCODING_LAYERS : undefined)
    : undefined;
  if (bert && hasHeldOutTokens) {
    estimators.push(
      await createEncodingNeighbourEstimator(
        anchors,
        bert,
        await openSpanEncoder(bert),
        calibrationQueries,
        onProgress,
      ),
    );
  }
  const samples = (await runEstimators(estimators, calibrationQueries)).map((offsets, index) => ({
    offsets,
    subwordIds: calibrationTerms[index].subwordIds,
  }));
  const { weights, calibration } = hasHeldOutTokens
    ? calibrateOnTokens(
        anchors.mean,
        samples,
        await Promise.all(calibrationTerms.map(({ text }) => model.readEmbedding(idByWord.get(text)!))),
        bert && ENCODER_OFFSET_SCALE,
      )
    : await calibrateOnHiddenStates(anchors.mean, samples, bert!, await openSpanEncoder(bert!), onProgress);

  const referenceVectors = await embedDefinitions(
    embedder,
    [...new Set(terms.map(({ entry }) => entry))],
    onProgress,
  );
  const embeddings: Predictions["embeddings"] = [];
  for (const batch of splitIntoChunks(terms, TERMS_PER_BATCH)) {
    const batchOffsets = await runEstimators(estimators, await createQueries(batch, referenceVectors));
    batch.forEach(({ entry }, index) =>
      embeddings.push(
        referenceVectors.has(entry.word)
          ? blendOffsets(anchors.mean, batchOffsets[index], weights)
          : undefined,
      ),
    );
    onProgress?.("predicting embeddings", embeddings.length, terms.length);
  }
  return { embeddings, calibration };
}
