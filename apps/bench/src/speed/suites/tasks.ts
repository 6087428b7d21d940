import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random, type FloatArray, type Weights } from "@xinci/core";
import {
  DEFAULT_SEED,
  getFastestPrecision,
  initialWeights,
  Learner,
  trainStage,
  type Stage,
} from "@xinci/core/train";
import { loadBoson, loadBq } from "@xinci/datasets";
import { createMatcherStage } from "@xinci/eval-tasks/matching";
import { createTaggerStage } from "@xinci/eval-tasks/tagging";
import { encodeSafetensors } from "@xinci/io";
import { segment } from "@xinci/text";
import { VectorTable } from "@xinci/vectors";
import { timeFastestRun, runPeer, type Comparison, type Suite } from "../harness.ts";

const DIMENSION = 300;
const TAGGER = { sentences: 1024, dropout: 0.3 };
const BIMPM = { pairs: 1024, dropout: 0.1 };
const RUN_COUNT = 2;
const GOAL = 2;
const TOLERANCE = 1e-3;

interface GradientSummary {
  loss: number;
  gradientNorm: number;
}

interface TrainingWorkload<Example, Input extends string> {
  job: string;
  script: string;
  stage: Stage<Example, Input>;
  /** Serialises the inputs that the peer needs to train on the same batches. */
  serialiseBatches(batches: Example[][]): { job: unknown; vectors: Weights };
}

/** The time does not depend on the values. */
function createRandomTable(words: readonly string[]): VectorTable {
  const [distinct, random] = [[...new Set(words)], new Random("table")];
  return VectorTable.from(
    distinct,
    new Float32Array(distinct.length * DIMENSION).map(() => random.nextNormal()),
    DIMENSION,
  );
}

function summariseGradient<Example, Input extends string>(
  stage: Stage<Example, Input>,
  weights: Weights,
  examples: Example[],
): GradientSummary {
  using learner = new Learner(stage.network, weights);
  const { loss, gradients } = learner.differentiate(stage.collateBatch(examples, new Random()));
  const squares = [...gradients.values()].reduce(
    (total, { data }) => data.reduce((sum, x) => sum + x * x, total),
    0,
  );
  return { loss, gradientNorm: Math.sqrt(squares) };
}

async function* compareTraining<Example, Input extends string>(
  { job, script, stage, serialiseBatches }: TrainingWorkload<Example, Input>,
  temporaryDirectory: string,
): AsyncIterable<Comparison> {
  const batches: Example[][] = [];
  const recordingStage: Stage<Example, Input> = {
    ...stage,
    weights: initialWeights(stage.network, DEFAULT_SEED, stage.weights),
    collateBatch(examples, random) {
      batches.push(examples);
      return stage.collateBatch(examples, random);
    },
  };
  // Initial transitions and biases are zero, so trained weights make the agreement check stricter.
  const weights = await trainStage(recordingStage, { epochs: 1 });
  const serialised = serialiseBatches(batches);
  writeFileSync(join(temporaryDirectory, "job.json"), JSON.stringify(serialised.job));
  writeFileSync(join(temporaryDirectory, "weights.safetensors"), encodeSafetensors(weights));
  writeFileSync(join(temporaryDirectory, "vectors.safetensors"), encodeSafetensors(serialised.vectors));

  const xinci = summariseGradient(stage, weights, batches[0]);
  const seconds = await timeFastestRun(RUN_COUNT, () => trainStage({ ...stage, weights }, { epochs: 1 }));
  const peerSeconds: Record<string, number> = {};
  for (const variant of ["plain", "tuned"]) {
    const peer = await runPeer<GradientSummary & { seconds: number }>(script, [temporaryDirectory, variant]);
    const relativeError = Math.max(
      Math.abs(xinci.loss / peer.loss - 1),
      Math.abs(xinci.gradientNorm / peer.gradientNorm - 1),
    );
    if (!(relativeError < TOLERANCE))
      throw new Error(
        `${script} disagrees with xinci on the loss or the gradient norm: ${JSON.stringify({ xinci, peer })}.`,
      );
    peerSeconds[`PyTorch, float32, ${variant}`] = peer.seconds;
  }
  yield {
    job,
    seconds,
    peerSeconds,
    goal: GOAL,
    note: `xinci's large matrix products in ${getFastestPrecision()}`,
  };
}

const runSuite: Suite = async function* ({ dataDirectory, temporaryDirectory }) {
  const { train: sentences } = await loadBoson({ folder: dataDirectory, sizes: { train: TAGGER.sentences } });
  const tagger = createTaggerStage({
    train: sentences,
    table: createRandomTable(sentences.flatMap(({ words }) => words)),
    dropout: TAGGER.dropout,
  });
  yield* compareTraining(
    {
      job: `BiLSTM-CRF, an epoch of ${sentences.length} Boson sentences`,
      script: "tagger_train.py",
      stage: tagger,
      serialiseBatches(batches) {
        const inputs = batches.map((batch) => tagger.collateBatch(batch, new Random()).inputs);
        const serialised = batches.map((batch, index) => ({
          indices: [...inputs[index].indices.data],
          paths: batch.map(({ tags }) => tags.map((tag) => tagger.config.tags.indexOf(tag))),
        }));
        return {
          job: { batches: serialised, dropout: TAGGER.dropout },
          vectors: new Map(inputs.map(({ rows }, index) => [String(index), rows as FloatArray])),
        };
      },
    },
    temporaryDirectory,
  );

  const { train: pairs } = await loadBq({ folder: dataDirectory, sizes: { train: BIMPM.pairs } });
  const table = createRandomTable(pairs.flatMap(({ first, second }) => [first, second].flatMap(segment)));
  const biMpm = createMatcherStage({
    matcher: "bimpm",
    train: pairs,
    test: pairs,
    table,
    dropout: BIMPM.dropout,
  });
  const { spellings, vectors } = biMpm.vocabulary;
  yield* compareTraining(
    {
      job: `BiMPM, an epoch of ${pairs.length} BQ pairs`,
      script: "bimpm_train.py",
      stage: biMpm,
      serialiseBatches: (batches) => ({
        job: { batches, spellings, dropout: BIMPM.dropout },
        vectors: new Map([["words", vectors]]),
      }),
    },
    temporaryDirectory,
  );
};

export default runSuite;
