import { DEFAULT_BACKBONE } from "@xinci/bert";
import { splitIntoChunks, stackRows, unstackRows } from "@xinci/core";
import { computeCosineInfoNceLoss, trainStage, type RunOptions, type TrainedModel } from "@xinci/core/train";
import { encodeSafetensors } from "@xinci/io";
import { dot, hasLetter, scaleToNorm, type Lexicon, type Target, type TrainingSet } from "@xinci/lexicon";
import {
  createProjectionHead,
  HEAD_NETWORK,
  openFeatureExtractor,
  type BackboneOptions,
} from "../pretrained/projection-head.ts";
import { ANCHOR_VECTORS_FILE, ANCHOR_WORDS_FILE, type EncoderSettings } from "../settings.ts";

const LAYER_COUNT = 6;
const SCHEDULE = { epochs: 10, batchSize: 256, learningRate: 0.0015 };
const CONTRASTIVE = { weight: 0.1, temperature: 0.05 };
/** Rarer words have noisy vectors. Up to this rank every word is a target, with or without a definition. */
const MAX_TARGET_RANK = 60_000;
const MAX_ANCHORS = 8000;
const MAX_ANCHOR_RANK = 32_000;
const EXTRACTION_CHUNK_SIZE = 1024;

interface Example {
  features: Float32Array;
  target: Float32Array;
}

function selectTargets({ lexicon, targets }: TrainingSet): Target[] {
  const targetsByRow = new Map(targets.map((target) => [target.row, target]));
  return Array.from(lexicon.common.subarray(0, MAX_TARGET_RANK))
    .map((row) => targetsByRow.get(row) ?? { word: lexicon.keys[row], definitions: [], row })
    .filter(({ word }) => word.length > 1 && hasLetter(word));
}

/** Quantises the centred vectors of evenly spaced frequent words to int8. */
function createAnchorFiles(lexicon: Lexicon): Pick<TrainedModel, "json" | "files"> {
  const frequentRows = lexicon.common.subarray(0, MAX_ANCHOR_RANK);
  const stride = Math.ceil(frequentRows.length / MAX_ANCHORS);
  const rows = Array.from(frequentRows).filter((_, index) => index % stride === 0);
  const data = new Int8Array(rows.length * lexicon.dimension);
  rows.forEach((row, index) => {
    const vector = lexicon.getCentredVector(row);
    const scale = 127 / Math.max(...vector.map(Math.abs));
    data.set(
      vector.map((value) => Math.round(value * scale)),
      index * lexicon.dimension,
    );
  });
  const tensors = new Map([["vectors", { shape: [rows.length, lexicon.dimension], data }]]);
  return {
    json: { [ANCHOR_WORDS_FILE]: rows.map((row) => lexicon.keys[row]) },
    files: { [ANCHOR_VECTORS_FILE]: encodeSafetensors(tensors) },
  };
}

/** Trains a projection head from the features of a frozen BERT encoder to the table of `set`. */
export async function trainProjectionHead(
  set: TrainingSet,
  run: RunOptions,
  { backbone = DEFAULT_BACKBONE, onProgress }: BackboneOptions,
): Promise<Omit<TrainedModel, "method" | "settings"> & { settings: EncoderSettings }> {
  const { lexicon } = set;
  const settings = { backbone, layers: LAYER_COUNT };
  const extractFeatures = await openFeatureExtractor(settings, { onProgress });
  async function createExamples(targets: readonly Target[]): Promise<Example[]> {
    const examples: Example[] = [];
    for (const chunk of splitIntoChunks(targets, EXTRACTION_CHUNK_SIZE)) {
      for (const [index, features] of (await extractFeatures(chunk)).entries())
        examples.push({ features, target: scaleToNorm(lexicon.getCentredVector(chunk[index].row)) });
      run.onEvent?.({ kind: "preparing", stage: HEAD_NETWORK, done: examples.length, total: targets.length });
    }
    return examples;
  }
  const targets = selectTargets(set);
  const [examples, validation] = [await createExamples(targets), await createExamples(set.validation)];
  const featureCount = examples[0].features.length;
  const collateInputs = (batch: readonly Example[]) => ({
    features: stackRows(
      batch.map(({ features }) => features),
      featureCount,
    ),
  });

  const network = createProjectionHead(featureCount, lexicon.dimension);
  const weights = await trainStage(
    {
      name: HEAD_NETWORK,
      network,
      examples,
      getSequenceLength: () => 1,
      collateBatch: (batch) => ({
        inputs: collateInputs(batch),
        loss: (ops, predicted) =>
          computeCosineInfoNceLoss(ops, predicted, {
            candidates: ops.constant(
              stackRows(
                batch.map(({ target }) => target),
                lexicon.dimension,
              ),
            ),
            rowCount: batch.length,
            ...CONTRASTIVE,
          }),
      }),
      async validate(predict) {
        if (validation.length === 0) return undefined;
        const predictions = unstackRows(await predict(collateInputs(validation)));
        return (
          predictions.reduce((sum, vector, index) => sum + dot(vector, validation[index].target), 0) /
          validation.length
        );
      },
      ...SCHEDULE,
    },
    run,
  );
  return {
    settings,
    targets: targets.map(({ row }) => lexicon.table.words[row]),
    networks: { [HEAD_NETWORK]: { network, weights } },
    ...createAnchorFiles(lexicon),
  };
}
