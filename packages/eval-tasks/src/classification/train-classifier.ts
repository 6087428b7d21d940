import { mapInBatches, unstackRows, type Arrays, type Network, type Predict } from "@xinci/core";
import { Learner, trainStage, type RunOptions } from "@xinci/core/train";
import { limitSplits, type SplitName, type Splits, type SplitSizes } from "@xinci/datasets";
import { XinciError } from "@xinci/io";
import { countOccurrences } from "@xinci/lexicon";
import { accuracy, balancedAccuracy, majorityAccuracy } from "../metrics/labels.ts";
import { computeMean } from "../metrics/statistics.ts";

export interface ClassifierOptions extends Pick<
  RunOptions,
  "seed" | "epochs" | "patience" | "precision" | "onEvent"
> {
  /** Use only the first examples of each split. */
  sizes?: SplitSizes;
  /** The width of the hidden layer, or of each direction of the BiLSTM. */
  units?: number;
  learningRate?: number;
  /** An example's weight in the loss is classSize ** -balance: 0 weights examples equally, 1 classes. */
  balance?: number;
}

/** Scores on the test split, with the weights of the best epoch on dev. */
export interface ClassifierScore {
  accuracy: number;
  balancedAccuracy: number;
  /** The accuracy of always predicting the most frequent class of the training split. */
  majority: number;
  classes: number;
  sizes: Record<SplitName, number>;
  /** The predicted label of each test example. */
  predictions: string[];
}

export interface Classifier<Example, Input extends string> {
  createNetwork(classes: number): Network<Input>;
  collateInputs(examples: Example[]): Arrays<Input>;
  getSequenceLength(example: Example): number;
  /** Defaults, which `ClassifierOptions` overrides. */
  epochs: number;
  learningRate: number;
  patience: number;
  balance: number;
  batchSize: number;
}

const PREDICTION_BATCH_SIZE = 256;

/** The examples that a task will use. Call it before any costly work on them. */
export function selectExamples<Example>(
  splits: Splits<Example>,
  { sizes }: ClassifierOptions,
): Splits<Example> {
  const selected = limitSplits(splits, sizes);
  for (const split of ["train", "test"] as const) {
    if (selected[split].length === 0)
      throw new XinciError("EMPTY_SPLIT", `The ${split} split is empty. A classifier needs examples in it.`, {
        details: { split },
      });
  }
  return selected;
}

export async function trainClassifier<Example extends { label: string }, Input extends string>(
  { createNetwork, collateInputs, getSequenceLength, ...schedule }: Classifier<Example, Input>,
  { train, dev, test }: Splits<Example>,
  options: ClassifierOptions,
): Promise<ClassifierScore> {
  const {
    learningRate = schedule.learningRate,
    patience = schedule.patience,
    balance = schedule.balance,
  } = options;
  const { seed, epochs, precision, onEvent } = options;
  const getLabels = (examples: Example[]) => examples.map(({ label }) => label);
  const classes = [...new Set(getLabels(train))].sort();
  const getClassWeight = computeClassWeights(getLabels(train), balance);
  const network = createNetwork(classes.length);

  const scoreExamples = async (predict: Predict<Input>, examples: Example[]) => {
    const predictions = await mapInBatches(
      examples,
      { batchSize: PREDICTION_BATCH_SIZE, getSequenceLength },
      async (batch) =>
        unstackRows(await predict(collateInputs(batch))).map(
          (logits) => classes[logits.indexOf(Math.max(...logits))],
        ),
    );
    const truth = getLabels(examples);
    return {
      accuracy: accuracy(truth, predictions),
      balancedAccuracy: balancedAccuracy(truth, predictions),
      predictions,
    };
  };

  const weights = await trainStage(
    {
      ...schedule,
      name: "classifier",
      network,
      learningRate,
      examples: train,
      getSequenceLength,
      collateBatch(batch) {
        const labels = {
          shape: [batch.length],
          data: Int32Array.from(batch, ({ label }) => classes.indexOf(label)),
        };
        const exampleWeights = {
          shape: [batch.length, 1],
          data: Float32Array.from(getLabels(batch), getClassWeight),
        };
        return {
          inputs: collateInputs(batch),
          loss: (ops, logits) =>
            ops.mean(
              ops.mul(ops.labelCrossEntropy(logits, ops.constant(labels)), ops.constant(exampleWeights)),
            ),
        };
      },
      // On an imbalanced task, accuracy alone would select an epoch that predicts only the majority class.
      async validate(predict) {
        if (dev.length === 0) return undefined;
        const devScore = await scoreExamples(predict, dev);
        return (devScore.accuracy + devScore.balancedAccuracy) / 2;
      },
    },
    { seed, epochs, patience, precision, onEvent },
  );

  using learner = new Learner(network, weights);
  return {
    ...(await scoreExamples(learner.predict, test)),
    majority: majorityAccuracy(getLabels(train), getLabels(test)),
    classes: classes.length,
    sizes: { train: train.length, dev: dev.length, test: test.length },
  };
}

/** Weights whose mean over the labels is 1. */
function computeClassWeights(labels: readonly string[], balance: number): (label: string) => number {
  const counts = countOccurrences(labels);
  const computeRawWeight = (label: string) => counts.get(label)! ** -balance;
  const meanWeight = computeMean(labels.map(computeRawWeight));
  return (label) => computeRawWeight(label) / meanWeight;
}
