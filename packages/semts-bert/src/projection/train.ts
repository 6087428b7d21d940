import { combineLinearly, encodeByTexts, collectTexts } from "@xinci/aggregator";
import {
  createFloatArray,
  freeze,
  stackRows,
  unstackRows,
  type Network,
  type TableFrame,
  type Weights,
} from "@xinci/core";
import {
  computeCosineInfoNceLoss,
  fitRidge,
  trainStage,
  type Batch,
  type RunOptions,
} from "@xinci/core/train";
import { XinciError } from "@xinci/io";
import { computeMeanVector, scoreValidation, type TrainingSet } from "@xinci/lexicon";
import { PROJECTION_NETWORK } from "../settings.ts";
import {
  createProjectedEncoder,
  encodePairs,
  collatePairs,
  type Backbone,
  type VectorPair,
} from "./encoder.ts";
import { CENTRE, createProjectionNetwork, LINEAR, SCALE, type ProjectionInput } from "./network.ts";

export const SCHEDULE = { epochs: 6, batchSize: 256, learningRate: 0.0005 };
const INFO_NCE = { weight: 0.1, temperature: 0.05 };
/** Limits the memory of the ridge initialisation. Gradient training then uses all examples. */
const MAX_RIDGE_EXAMPLES = 30_000;
/** The probability of replacing the word, and that of replacing the text, with "", as for input without a known token. */
const EMPTY_INPUT_PROBABILITY = 0.03;

interface Example extends VectorPair {
  target: Float32Array;
}

function computeInitialWeights(
  examples: readonly Example[],
  dimension: number,
): { frozen: Weights; linear: Weights } {
  const hiddenSize = examples[0].word.length;
  const features = createFloatArray(examples.length, 2 * hiddenSize);
  const rows = unstackRows(features);
  examples.forEach(({ word, text }, index) => {
    rows[index].set(word);
    rows[index].set(text, hiddenSize);
  });
  const centre = computeMeanVector(rows);
  const variances = new Float32Array(2 * hiddenSize);
  for (const row of rows) {
    for (let index = 0; index < row.length; index++)
      variances[index] += (row[index] -= centre[index]) ** 2 / rows.length;
  }
  const scale = variances.map((variance) => 1 / Math.sqrt(variance + 1e-6));
  for (const row of rows) for (let index = 0; index < row.length; index++) row[index] *= scale[index];

  const targets = examples.map(({ target }) => target);
  const toTensor = (data: Float32Array) => ({ shape: [data.length], data });
  return {
    frozen: new Map([
      [CENTRE, toTensor(centre)],
      [SCALE, toTensor(scale)],
    ]),
    linear: new Map([
      [`${LINEAR}.weight`, fitRidge(features, stackRows(targets, dimension), 2 * hiddenSize)],
      [`${LINEAR}.bias`, toTensor(computeMeanVector(targets))],
    ]),
  };
}

/** Cosine loss against the target in the table's original space, plus InfoNCE with in-batch negatives. */
function createLoss(batch: readonly Example[], normalizer: TableFrame): Batch["loss"] {
  const { dimension } = normalizer;
  const origin = normalizer.transform(new Float32Array(dimension));
  const targets = stackRows(
    batch.map(({ target }) => target),
    dimension,
  );
  return (ops, output) => {
    const toUnitVectors = (rows: typeof output) =>
      ops.normalise(ops.sub(rows, ops.constant(stackRows([origin], dimension))));
    const candidates = toUnitVectors(ops.constant(targets));
    return computeCosineInfoNceLoss(ops, toUnitVectors(output), {
      candidates,
      rowCount: batch.length,
      ...INFO_NCE,
    });
  };
}

/** Fits the map from sentence vectors to the table's space on the dictionary's words. */
export async function trainProjection(
  { set, normalizer, backbone }: { set: TrainingSet; normalizer: TableFrame; backbone: Backbone },
  run?: RunOptions,
): Promise<{ network: Network<ProjectionInput>; weights: Weights }> {
  const texts = set.targets.flatMap((entry) => {
    const target = normalizer.transform(set.lexicon.table.row(entry.row));
    return collectTexts(entry).map((text) => ({ ...text, target }));
  });
  const examples = (await encodePairs(backbone, texts)).flatMap((pair, index) =>
    pair ? [{ ...pair, target: texts[index].target }] : [],
  );
  if (examples.length === 0) {
    throw new XinciError(
      "BACKBONE_VOCABULARY",
      "The backbone's vocabulary has no token of the dictionary's text. Choose a backbone for the dictionary's language.",
    );
  }
  const [emptyVector] = await backbone.sentenceEncoder.encode([""]);
  const { frozen, linear } = computeInitialWeights(
    examples.slice(0, MAX_RIDGE_EXAMPLES),
    normalizer.dimension,
  );
  const network = createProjectionNetwork(emptyVector.length, normalizer.dimension);
  const trained = await trainStage(
    {
      name: PROJECTION_NETWORK,
      network: freeze(network, frozen),
      weights: linear,
      examples,
      getSequenceLength: () => 1,
      collateBatch(batch, random) {
        const pairs = batch.map(({ word, text }) => {
          const uniform = random.next();
          return {
            word: uniform < EMPTY_INPUT_PROBABILITY ? emptyVector : word,
            text: uniform > 1 - EMPTY_INPUT_PROBABILITY ? emptyVector : text,
          };
        });
        return { inputs: collatePairs(pairs), loss: createLoss(batch, normalizer) };
      },
      validate: (predict) =>
        scoreValidation(
          set,
          encodeByTexts(createProjectedEncoder(backbone, predict), combineLinearly, normalizer),
        ),
      ...SCHEDULE,
    },
    run,
  );
  return { network, weights: new Map([...frozen, ...trained]) };
}
