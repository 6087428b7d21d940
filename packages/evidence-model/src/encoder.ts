import { availableParallelism } from "node:os";
import { NORMALIZER_FILE, openOnnx, openOnnxInWorker, TableFrame, type ModelFolder } from "@xinci/core";
import { addScaled, type Encoder } from "@xinci/lexicon";
import type { BindEncoder } from "@xinci/method";
import { z } from "zod";
import { CandidateRetriever } from "./candidates/candidate-retriever.ts";
import { computeConfidence } from "./confidence.ts";
import { buildContextTokenIndex, type FeatureContext } from "./features/collate-batch.ts";
import { EVIDENCE_OUTPUTS, type EvidenceInput, type EvidenceOutput } from "./network.ts";
import { predictVectors } from "./predict-vectors.ts";
import type { BackboneOptions } from "./pretrained/projection-head.ts";
import { TermSeparator } from "./separate-terms.ts";
import {
  CONFIDENCE_FILE,
  CONTEXT_TOKENS_FILE,
  NETWORK,
  SESSION_OPTIONS,
  settingsSchema,
} from "./settings.ts";
import { estimatePredictability } from "./table-predictability.ts";
import { createWhitener } from "./whitening.ts";

/** For fewer entries, starting a thread costs more than it saves. */
const MIN_ENTRIES_FOR_WORKER = 200;
/** The weight of the pretrained encoder's unit vector, in units of `lexicon.centredNorm`. */
const PRETRAINED_WEIGHT = 0.4;
const PRETRAINED_WHITENING_EXPONENT = 0.25;

async function loadNetworks(
  model: ModelFolder,
  coefficients: Float32Array,
  options: BackboneOptions,
): Promise<(context: FeatureContext) => Encoder> {
  const { encoder } = model.settings(settingsSchema);
  const onnxModel = await model.readFile(`${NETWORK}.onnx`);
  const sessionOptions = { ...SESSION_OPTIONS, outputs: EVIDENCE_OUTPUTS };
  const predictInline = await openOnnx<EvidenceInput, EvidenceOutput>(onnxModel, sessionOptions);
  const predictInWorker =
    availableParallelism() > 1
      ? openOnnxInWorker<EvidenceInput, EvidenceOutput>(onnxModel, sessionOptions)
      : predictInline;
  const bindPretrained =
    encoder &&
    (await (await import("./pretrained/load-encoder.ts")).loadPretrainedEncoder(model, encoder, options));

  return (context) => {
    const { lexicon, centredNorm } = context.retriever;
    const encodeDirections = bindPretrained?.(lexicon);
    const whiten = createWhitener(lexicon);
    const predictability = estimatePredictability(lexicon);
    const separator = new TermSeparator(lexicon);
    const encode: Encoder = async (entries, vocabulary) => {
      const predict = entries.length >= MIN_ENTRIES_FOR_WORKER ? predictInWorker : predictInline;
      const predictions = await predictVectors({ ...context, predict, whiten }, entries, vocabulary);
      const directions = await encodeDirections?.(entries);
      return predictions.map((prediction, index) => {
        if (!prediction) return undefined;
        // The pretrained encoder relies on the spelling, so it counts only where that agrees with the definition.
        if (directions)
          addScaled(
            prediction.vector,
            whiten(directions[index], PRETRAINED_WHITENING_EXPONENT),
            PRETRAINED_WEIGHT * centredNorm * prediction.matchProbability,
          );
        return { ...prediction, confidence: computeConfidence(coefficients, prediction, predictability) };
      });
    };
    encode.createAdjuster = (terms) => separator.createAdjuster(terms);
    return encode;
  };
}

/** Loads an evidence model. The result binds it to a table: any table, unless the model is table-specific. */
export async function loadModel(model: ModelFolder, options: BackboneOptions = {}): Promise<BindEncoder> {
  const settings = model.settings(settingsSchema);
  const coefficients = Float32Array.from(await model.json(CONFIDENCE_FILE, z.array(z.number())));
  const normalizer = NORMALIZER_FILE in model.manifest.files ? await TableFrame.read(model) : undefined;
  const contextTokenIds = buildContextTokenIndex(await model.json(CONTEXT_TOKENS_FILE, z.array(z.string())));
  const createEncoder =
    model.manifest.format === 1
      ? await (await import("./format-1/load-networks.ts")).loadNetworks(model, coefficients)
      : await loadNetworks(model, coefficients, options);
  return (lexicon) => {
    normalizer?.check(lexicon, model);
    const encode = createEncoder({ retriever: new CandidateRetriever(lexicon, settings), contextTokenIds });
    return Object.assign(encode, { readsTerms: true });
  };
}
