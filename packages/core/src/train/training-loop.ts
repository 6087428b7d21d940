import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { XinciError } from "@xinci/io";
import { createShuffledBatches } from "../batches.ts";
import { initialWeights } from "../onnx/export.ts";
import type { Network, Predict, Weights } from "../ops.ts";
import { Random } from "../random.ts";
import { loadCheckpoint, saveCheckpoint, type Checkpoint } from "./checkpoint.ts";
import { getFastestPrecision, type Precision } from "./kernels.ts";
import { Learner, type Batch } from "./learner.ts";

/** One optimisation run of one network. A method may have several stages. */
export interface Stage<Example, Input extends string, Output extends string = never> {
  name: string;
  network: Network<Input, Output>;
  /** Initial values for some or all weights. The others are initialised randomly from the seed. */
  weights?: Weights;
  examples: readonly Example[];
  /** Replaces an example for one epoch, for instance by sampling one of a word's texts. */
  augmentExample?(example: Example, random: Random): Example;
  getSequenceLength(example: Example): number;
  collateBatch(examples: Example[], random: Random): Batch<Input, Output>;
  /** Scores the weights after each epoch; higher is better. */
  validate?(predict: Predict<Input, Output>): Promise<number | undefined>;
  epochs: number;
  batchSize: number;
  /** The peak of a one-cycle schedule, unless `constantRate`. */
  learningRate: number;
  constantRate?: boolean;
  /** The length of the linear warm-up. The default is a tenth of the steps, or 0 with `constantRate`. */
  warmUpSteps?: number;
  /** λ of the penalty λ‖θ‖². */
  l2?: number;
  /** Clips the global norm of the gradients. The default is 1; `Infinity` disables clipping. */
  maxGradientNorm?: number;
  /** If false, and unless `RunOptions.patience` is given, every epoch runs and the final weights are returned. */
  earlyStopping?: boolean;
}

export type TrainingEvent =
  | { kind: "preparing"; stage: string; done: number; total: number }
  | { kind: "resumed"; stage: string; step: number; steps: number }
  | { kind: "step"; stage: string; step: number; steps: number; loss: number }
  | { kind: "epoch"; stage: string; epoch: number; score: number; best: boolean };

/** Options that apply to every stage of a training run. */
export interface RunOptions {
  seed?: number;
  /** Replaces each stage's own number of epochs. */
  epochs?: number;
  maxSteps?: number;
  /** Stop a stage after this many epochs without a better score. */
  patience?: number;
  /** A directory for this run's checkpoints only. Training resumes from any that it contains. */
  checkpoints?: string;
  checkpointSeconds?: number;
  /** Defaults to the fastest that the processor supports. */
  precision?: Precision;
  onEvent?(event: TrainingEvent): void;
}

export const DEFAULT_SEED = 1;
const DEFAULT_PATIENCE = 4;
const WARM_UP_FRACTION = 0.1;

/** Rises linearly to 1 during the warm-up. Then it stays at 1 if `constantRate`, or falls to 0 along a half cosine. */
function computeRateFactor(
  step: number,
  steps: number,
  {
    constantRate,
    warmUpSteps = constantRate ? 0 : Math.ceil(steps * WARM_UP_FRACTION),
  }: Pick<Stage<never, never>, "constantRate" | "warmUpSteps">,
): number {
  if (step <= warmUpSteps) return step / warmUpSteps;
  return constantRate ? 1 : (1 + Math.cos((Math.PI * (step - warmUpSteps)) / (steps - warmUpSteps + 1))) / 2;
}

/** Trains one stage and returns its weights. The same seed gives the same weights, resumed or not. */
export async function trainStage<Example, Input extends string, Output extends string = never>(
  stage: Stage<Example, Input, Output>,
  run: RunOptions = {},
): Promise<Weights> {
  const { seed = DEFAULT_SEED, epochs = stage.epochs, maxSteps = Infinity, checkpointSeconds = 30 } = run;
  const stopsEarly = stage.earlyStopping !== false || run.patience !== undefined;
  const patience = stopsEarly ? (run.patience ?? DEFAULT_PATIENCE) : Infinity;
  const precision = run.precision ?? getFastestPrecision();
  const stepsPerEpoch = Math.ceil(stage.examples.length / stage.batchSize);
  const steps = Math.min(epochs * stepsPerEpoch, maxSteps);
  const path = run.checkpoints && join(run.checkpoints, `${stage.name}.safetensors`);

  const savedCheckpoint = path ? await loadCheckpoint(path) : undefined;
  const checkpoint: Checkpoint = savedCheckpoint ?? {
    progress: { step: 0, epochsSinceBest: 0 },
    state: initialWeights(stage.network, seed, stage.weights),
    bestWeights: new Map(),
  };
  const { progress } = checkpoint;
  let { bestWeights } = checkpoint;
  if (savedCheckpoint) run.onEvent?.({ kind: "resumed", stage: stage.name, step: progress.step, steps });

  using learner = new Learner(stage.network, checkpoint.state);
  let lastSaveTime = performance.now();
  const saveProgress = async () => {
    if (path) await saveCheckpoint(path, { progress, state: learner.getState(), bestWeights });
    lastSaveTime = performance.now();
  };

  while (progress.step < steps && progress.epochsSinceBest < patience) {
    const epoch = Math.floor(progress.step / stepsPerEpoch);
    const epochRandom = new Random(seed, stage.name, "epoch", epoch);
    const augmentedExamples = stage.examples.map(
      (example) => stage.augmentExample?.(example, epochRandom) ?? example,
    );
    const batches = createShuffledBatches(augmentedExamples, epochRandom, stage);
    const lastStep = Math.min((epoch + 1) * stepsPerEpoch, steps);
    while (progress.step < lastStep) {
      if (performance.now() - lastSaveTime >= checkpointSeconds * 1000) await saveProgress();
      const examples = batches[progress.step % stepsPerEpoch];
      const step = ++progress.step;
      const random = new Random(seed, stage.name, "step", step);
      const learningRate = stage.learningRate * computeRateFactor(step, steps, stage);
      const loss = learner.step(stage.collateBatch(examples, random), {
        step,
        learningRate,
        l2: stage.l2,
        maxGradientNorm: stage.maxGradientNorm,
        precision,
        random,
      });
      if (Number.isNaN(loss)) {
        const checkpointNote = path ? ` The last valid checkpoint, if one was saved, is ${path}.` : "";
        throw new XinciError(
          "TRAINING_DIVERGED",
          `The loss of stage "${stage.name}" is NaN at step ${step}.${checkpointNote} Try a lower learning rate.`,
          { details: { stage: stage.name, step, file: path } },
        );
      }
      run.onEvent?.({ kind: "step", stage: stage.name, step, steps, loss });
      // Kernels block the thread, so yield to signal handlers between steps.
      await setImmediate();
    }
    const score = await stage.validate?.(learner.predict);
    if (score !== undefined) {
      const improved = score > (progress.bestScore ?? -Infinity);
      if (improved) [progress.bestScore, bestWeights] = [score, learner.getWeights()];
      progress.epochsSinceBest = improved ? 0 : progress.epochsSinceBest + 1;
      run.onEvent?.({ kind: "epoch", stage: stage.name, epoch: epoch + 1, score, best: improved });
    }
    await saveProgress();
  }
  return stopsEarly && bestWeights.size > 0 ? bestWeights : learner.getWeights();
}
