import { mapInBatches, unstackRows, type Predict } from "@xinci/core";
import { createEagerNetwork, type RunOptions, type Stage } from "@xinci/core/train";
import { XinciError } from "@xinci/io";
import type { VectorTable } from "@xinci/vectors";
import { accuracy } from "../metrics/labels.ts";
import { parseSettings } from "../parse-settings.ts";
import { biLstm } from "./models/bilstm.ts";
import { biMpm } from "./models/bimpm.ts";
import { dcnn } from "./models/dcnn.ts";
import { diin } from "./models/diin.ts";
import { computeCrossEntropy, type Model } from "./models/model.ts";
import { logisticRegression, mlp, svm } from "./models/pooled.ts";
import { textCnn } from "./models/text-cnn.ts";
import { PairBatch, collatePairInputs, TOKEN_VECTORS, type PairInput } from "./pair-batch.ts";
import { tokenizePairs, type TokenizedPair, type LabelledPair } from "./pairs.ts";
import {
  matcherSchema,
  COMMON_DEFAULTS,
  settingsSchema,
  type MatcherName,
  type MatcherSettings,
} from "./settings.ts";
import { Vocabulary } from "./vocabulary.ts";

export interface MatchingTask extends Partial<MatcherSettings>, RunOptions {
  matcher: MatcherName;
  train: readonly LabelledPair[];
  /** If given, the epoch with the best accuracy on it is kept. */
  dev?: readonly LabelledPair[];
  test: readonly LabelledPair[];
  /** The words' or characters' vectors. A token that it lacks starts from their mean. */
  table: VectorTable;
}

export interface MatcherStage extends Stage<TokenizedPair<number>, PairInput> {
  vocabulary: Vocabulary;
  predictTestLabels(predict: Predict<PairInput>): Promise<number[]>;
}

const MODELS: Record<Exclude<MatcherName, "tf-idf">, Model> = {
  svm,
  "logistic-regression": logisticRegression,
  mlp,
  "text-cnn": textCnn,
  bilstm: biLstm,
  dcnn,
  diin,
  bimpm: biMpm,
};

export function parseMatcherOptions(task: MatchingTask): Pick<MatcherSettings, "matcher" | "unit"> {
  return parseSettings(matcherSchema, task, { unit: "word" });
}

/** The stage that `evaluateMatcher` passes to `trainStage`. */
export function createMatcherStage(task: MatchingTask): MatcherStage {
  const { matcher, unit } = parseMatcherOptions(task);
  if (matcher === "tf-idf")
    throw new XinciError("INVALID_OPTION", "TF-IDF has no network to train. Call evaluateMatcher instead.", {
      details: { option: "matcher" },
    });
  const model = MODELS[matcher];
  const embeddings = unit === "word" ? "static" : "dynamic";
  const settings = parseSettings(settingsSchema, task, {
    ...COMMON_DEFAULTS,
    ...model.defaults,
    unit,
    embeddings,
  });

  const splits = (["train", "dev", "test"] as const).map((name) =>
    task[name] ? tokenizePairs(task[name], unit, name) : [],
  );
  const vocabulary = new Vocabulary(splits[0], splits.slice(1).flat(), task.table);
  const [train, dev, test] = splits.map((pairs) =>
    pairs.map((pair) => vocabulary.encode(pair, settings.maxLength)),
  );

  const collateInputs = (pairs: TokenizedPair<number>[]) =>
    collatePairInputs(pairs, model.getFixedLength?.(settings));
  const getLabels = (pairs: TokenizedPair<number>[]) => pairs.map(({ label }) => label);
  const getSequenceLength = ({ first, second }: TokenizedPair<number>) =>
    Math.max(first.length, second.length);
  const predictLabels = (predict: Predict<PairInput>, pairs: TokenizedPair<number>[]) =>
    mapInBatches(pairs, { batchSize: settings.batchSize, getSequenceLength }, async (batch) =>
      unstackRows(await predict(collateInputs(batch))).map(([differ, match]) => Number(match > differ)),
    );

  return {
    ...settings,
    name: matcher,
    vocabulary,
    network: createEagerNetwork(collateInputs(train.slice(0, 1)), (ops, inputs) =>
      model.forward(ops, new PairBatch(ops, inputs, vocabulary, settings), settings),
    ),
    weights: new Map([[TOKEN_VECTORS, vocabulary.vectors]]),
    l2: model.l2,
    examples: train,
    getSequenceLength,
    collateBatch: (pairs) => ({
      inputs: collateInputs(pairs),
      loss: (ops, scores) => (model.loss ?? computeCrossEntropy)(ops, scores, getLabels(pairs), settings),
    }),
    validate: task.dev && (async (predict) => accuracy(getLabels(dev), await predictLabels(predict, dev))),
    predictTestLabels: (predict) => predictLabels(predict, test),
  };
}
