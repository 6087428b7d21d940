import {
  createLstmWeights,
  padSequences,
  unstackRows,
  type Arrays,
  type Network,
  type Ops,
  type Tensor,
  type Weights,
} from "@xinci/core";
import {
  DEFAULT_SEED,
  initialWeights,
  Learner,
  computeSquaredDistances,
  trainStage,
  type RunOptions,
} from "@xinci/core/train";
import { addScaled, computeMeanVector, norm } from "@xinci/lexicon";
import type { GlossaryEntry } from "@xinci/text";
import { prefixInputNames } from "./fine-tuning/network.ts";

const SIDES = ["word", "definition"] as const;
const HIDDEN_SIZE = 32;
const MAX_CHARACTERS = 32;
const SCHEDULE = { epochs: 20, batchSize: 64, learningRate: 0.01 };

/** Root mean squares over the definitions' vectors. */
export interface VectorStatistics {
  /** The norm. */
  length: number;
  /** The distance from their mean. */
  spread: number;
}

/** Figure 2: a BiLSTM for words and another for definitions. The output concatenates their vectors. */
function createFreeEncoders(characterCount: number): Network {
  const sequenceSpecs = {
    ids: { type: "int", shape: ["batch", "length"] },
    lengths: { type: "int", shape: ["batch"] },
  } as const;
  const encodeSide = (ops: Ops, side: string, inputs: Record<string, Tensor>) => {
    const rows = ops.parameter(`${side}.characters`, [characterCount, HIDDEN_SIZE], { deviation: 1 });
    const weights = createLstmWeights(ops, side, { from: HIDDEN_SIZE, units: HIDDEN_SIZE / 2 });
    return ops.biLstmFinal(
      { rows, indices: inputs[`${side}.ids`], lengths: inputs[`${side}.lengths`] },
      weights,
    );
  };
  return {
    inputs: Object.assign({}, ...SIDES.map((side) => prefixInputNames(side, sequenceSpecs))),
    forward: (ops, inputs) =>
      ops.concat(
        SIDES.map((side) => encodeSide(ops, side, inputs)),
        1,
      ),
  };
}

/** Section 3's experiment: train two free encoders to agree (eq. 1), and measure their vectors before and after. */
export async function measureCollapse(
  entries: readonly GlossaryEntry[],
  run: RunOptions = {},
): Promise<{ before: VectorStatistics; after: VectorStatistics }> {
  const ids = new Map<string, number>();
  const getCharacterId = (character: string) => ids.getOrInsert(character, ids.size);
  const examples = entries.flatMap(({ word, definitions }) =>
    definitions.map((definition) =>
      [word, definition].map((text) => [...text].slice(0, MAX_CHARACTERS).map(getCharacterId)),
    ),
  );
  const collateExamples = (batch: number[][][]): Arrays =>
    Object.assign(
      {},
      ...SIDES.map((side, index) => prefixInputNames(side, padSequences(batch.map((texts) => texts[index])))),
    );
  const network = createFreeEncoders(ids.size);

  const measureVectors = async (weights: Weights): Promise<VectorStatistics> => {
    const trainer = new Learner(network, weights);
    const vectors = unstackRows(await trainer.predict(collateExamples(examples))).map((output) =>
      output.subarray(HIDDEN_SIZE),
    );
    trainer.dispose();
    const computeRmsDistance = (point: Float32Array) =>
      Math.sqrt(
        vectors.reduce((sum, vector) => sum + norm(addScaled(vector.slice(), point, -1)) ** 2, 0) /
          vectors.length,
      );
    return {
      length: computeRmsDistance(new Float32Array(HIDDEN_SIZE)),
      spread: computeRmsDistance(computeMeanVector(vectors)),
    };
  };

  const weights = initialWeights(network, run.seed ?? DEFAULT_SEED);
  const trained = await trainStage(
    {
      name: "free encoders",
      network,
      weights,
      examples,
      getSequenceLength: ([, definition]) => definition.length,
      collateBatch: (batch) => ({
        inputs: collateExamples(batch),
        loss: (ops, output) =>
          ops.mean(
            ops.sqrt(
              ops.add(
                computeSquaredDistances(
                  ops,
                  ops.slice(output, 1, 0, HIDDEN_SIZE),
                  ops.slice(output, 1, HIDDEN_SIZE, HIDDEN_SIZE),
                ),
                1e-12,
              ),
            ),
          ),
      }),
      ...SCHEDULE,
    },
    run,
  );
  return { before: await measureVectors(weights), after: await measureVectors(trained) };
}
