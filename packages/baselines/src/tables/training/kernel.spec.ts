import { Random } from "@xinci/core";
import { describe, expect, it } from "vitest";
import { NO_FEATURES, packLists } from "../features/features.ts";
import { resolveSettings } from "../settings.ts";
import { startKernel } from "./kernel.ts";
import { SharedModel } from "./shared-model.ts";

const WORDS = 7;
const NOISE = WORDS - 1;
const RATE = 2e-4;

/** A model with random weights, whose every negative is the word NOISE. */
function setUpKernel(
  architecture,
  { features = NO_FEATURES, counts = [0, 0, 0, 0, 0, 0, 1], ...overrides } = {},
) {
  const settings = resolveSettings("cbow", { dimension: 7, window: 1, sample: 0, threads: 1, ...overrides });
  const model = new SharedModel(architecture, Uint32Array.from(counts), features, settings);
  const getRowViews = (matrix, length) => Array.from({ length }, (_, row) => model.getRow(matrix, row));
  const inputs = getRowViews("inputs", WORDS + features.names.length);
  const outputs = getRowViews("outputs", WORDS);
  const random = new Random("weights");
  for (const row of [...inputs, ...outputs]) row.set(row.map(() => random.nextNormal() * 0.6));
  const copy = () => ({ inputs: inputs.map((row) => [...row]), outputs: outputs.map((row) => [...row]) });
  const before = copy();
  const kernel = startKernel(model.threads[0]);
  function step(batch, { rate = RATE, seed = 1 } = {}) {
    kernel({ batch: Int32Array.from(batch), rate, seed });
    const after = copy();
    const getUpdates = (matrix) =>
      after[matrix].map((row, r) => row.map((value, i) => (value - before[matrix][r][i]) / rate));
    return { inputs: getUpdates("inputs"), outputs: getUpdates("outputs") };
  }
  return { before, step };
}

const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const logSigmoid = (x) => -Math.log1p(Math.exp(-x));

/** By finite differences. In each prediction the mean of `rows` predicts `target`; the updates of input rows are scaled by `gain`. */
function computeExpectedUpdates(weights, predictions, negatives = 5) {
  function computeLogLikelihood({ rows, target }) {
    const score = (word) =>
      rows.reduce((sum, row) => sum + dot(weights.inputs[row], weights.outputs[word]), 0) / rows.length;
    return logSigmoid(score(target)) + negatives * logSigmoid(-score(NOISE));
  }
  const computeGradients = (matrix) =>
    weights[matrix].map((row) =>
      row.map((value, i) => {
        const total = (shift) => {
          row[i] = value + shift;
          return predictions.reduce(
            (sum, p) => sum + computeLogLikelihood(p) * (matrix === "inputs" ? p.gain : 1),
            0,
          );
        };
        const slope = (total(1e-5) - total(-1e-5)) / 2e-5;
        row[i] = value;
        return slope;
      }),
    );
  return { inputs: computeGradients("inputs"), outputs: computeGradients("outputs") };
}

/** The largest difference, as a fraction of the largest expected update. */
function computeRelativeError(actual, expected) {
  const [actualValues, expectedValues] = [actual, expected].map(({ inputs, outputs }) =>
    [inputs, outputs].flat(2),
  );
  return (
    Math.max(...actualValues.map((value, i) => Math.abs(value - expectedValues[i]))) /
    Math.max(...expectedValues.map(Math.abs))
  );
}

const SENTENCES = [
  [0, 1, 2, 1, 3],
  [4, 5],
];
const BATCH = SENTENCES.flatMap((words) => [...words, -1]);
const WINDOWS = SENTENCES.flatMap((words) =>
  words.map((target, i) => ({ target, context: [words[i - 1], words[i + 1]].filter((word) => word >= 0) })),
);
const NAMES = ["f 7", "f 8", "f 9", "f 10"];
const createMeanPrediction = (rows, target) => ({ rows, target, gain: rows.length });

describe("negative sampling", () => {
  it.each([
    [1, 1],
    [7, 5],
    [8, 6],
    [20, 13],
  ])("skip-gram follows its gradient in dimension %i with %i negatives", (dimension, negatives) => {
    const { before, step } = setUpKernel("skipGram", { dimension, negatives });
    const predictions = WINDOWS.flatMap(({ target, context }) =>
      context.map((w) => createMeanPrediction([w], target)),
    );
    expect(
      computeRelativeError(step(BATCH), computeExpectedUpdates(before, predictions, negatives)),
    ).toBeLessThan(0.02);
  });

  it("skip-gram over features follows its gradient", () => {
    const lists = [[0, 7, 8, 9, 10], [1, 7], [2], [3, 8, 8], [4, 9], [5, 9, 10], [6]];
    const { before, step } = setUpKernel("skipGram", { features: packLists(NAMES, 1, lists) });
    const predictions = WINDOWS.flatMap(({ target, context }) =>
      context.map((word) => createMeanPrediction(lists[word], target)),
    );
    expect(computeRelativeError(step(BATCH), computeExpectedUpdates(before, predictions))).toBeLessThan(0.01);
  });

  it("composing a word from itself alone is plain skip-gram, in a wider window too", () => {
    const features = packLists([], 1, [[0], [1], [2], [3], [4], [5], [6]]);
    const train = (options) =>
      setUpKernel("skipGram", { window: 2, counts: [1, 1, 1, 1, 1, 1, 1], ...options }).step(
        [0, 1, 2, 3, 4, 5, 6, -1],
        { rate: 0.1 },
      );
    expect(computeRelativeError(train({ features }), train({}))).toBeLessThan(1e-5);
  });

  it("CBOW follows its gradient", () => {
    const { before, step } = setUpKernel("cbow");
    const predictions = WINDOWS.map(({ target, context }) => createMeanPrediction(context, target));
    expect(computeRelativeError(step(BATCH), computeExpectedUpdates(before, predictions))).toBeLessThan(0.01);
  });

  it("JWE predicts from words, characters and radicals in turn", () => {
    const characters = [[7, 8], [8], [], [7, 7, 8, 8, 7], [], [8], []];
    const radicals = [[9], [10], [], [9, 10], [], [], []];
    const { before, step } = setUpKernel("cbow", {
      features: packLists(NAMES, 2, [...characters, ...radicals]),
    });
    const predictions = WINDOWS.flatMap(({ target, context }) =>
      [context, context.flatMap((word) => characters[word]), context.flatMap((word) => radicals[word])]
        .filter((rows) => rows.length > 0)
        .map((rows) => createMeanPrediction(rows, target)),
    );
    expect(computeRelativeError(step(BATCH), computeExpectedUpdates(before, predictions))).toBeLessThan(0.01);
  });

  it("sent2vec follows its gradient, whichever bigrams it drops", () => {
    const words = [0, 1, 2, 3];
    const features = packLists(NAMES, 1, [[1, 5], [], [0, 3], [], [], [], []]);
    const first = { row: 7, words: [0, 1] };
    const last = { row: 10, words: [2, 3] };
    const outcomes = [[], [first], [last], [first, last]].map((bigrams) =>
      computeExpectedUpdates(
        setUpKernel("sent2vec", { features }).before,
        words.map((target) => ({
          target,
          gain: 1,
          rows: [
            ...words.filter((word) => word !== target),
            ...bigrams.filter((bigram) => !bigram.words.includes(target)).map(({ row }) => row),
          ],
        })),
      ),
    );
    const matched = Array.from({ length: 20 }, (_, seed) => {
      const updates = setUpKernel("sent2vec", { features }).step([...words, -1], { seed });
      return outcomes.findIndex((outcome) => computeRelativeError(updates, outcome) < 0.01);
    });
    expect(new Set(matched)).toEqual(new Set([0, 1, 2, 3]));
  });

  it("draws negatives by count to the power 0.75, and skips the target", () => {
    const counts = [1296, 0, 1, 16, 81, 256, 625];
    const { before, step } = setUpKernel("skipGram", { counts, negatives: 100, dimension: 1 });
    const { outputs } = step(Array(100).fill([0, 0, -1]).flat(), { rate: 1e-5 });
    const [hidden] = before.inputs[0];
    const draws = outputs.map(
      ([update], word) => (-update / hidden) * (1 + Math.exp(-hidden * before.outputs[word][0])),
    );
    const total = draws.slice(1).reduce((sum, value) => sum + value);
    expect(total / 20_000).toBeCloseTo(225 / (216 + 225), 1.4);
    [0, 1, 8, 27, 64, 125].forEach((weight, i) =>
      expect(draws[i + 1] / total).toBeCloseTo(weight / 225, 1.6),
    );
  });

  it("skips frequent words as often as word2vec's formula says", () => {
    // The threshold is 1,000, so a word seen 100,000 times is kept 0.1 + 0.01 of the time.
    const counts = [100_000, 0, 0, 0, 0, 0, 900_000];
    const batch = Array(10_000).fill([0, 1, -1]).flat();
    const getUpdate = (sample) =>
      setUpKernel("skipGram", { counts, sample, negatives: 1 }).step(batch, { rate: 2e-6 }).outputs[1];
    const [subsampled, unsampled] = [getUpdate(1e-3), getUpdate(0)];
    expect(dot(subsampled, unsampled) / dot(unsampled, unsampled)).toBeCloseTo(0.11, 1.7);
  });
});

it("GloVe takes the AdaGrad steps of its reference code, in both orders of a pair", () => {
  const { before, step } = setUpKernel("glove");
  const pairs = [
    [1, 0, 2.5],
    [2, 2, 40],
    [2, 1, 0.2],
    [1, 0, 2.5],
  ];
  const rate = 0.1;
  const withState = (row) => ({ values: [...row, 0], squares: [...row, 0].fill(1) });
  const [inputs, outputs] = [before.inputs.map(withState), before.outputs.map(withState)];
  function trainPair(word, context, count) {
    const [u, v] = [word, context].map(({ values }) => values.slice(0, -1));
    const residual = dot(u, v) + word.values.at(-1) + context.values.at(-1) - Math.log(count);
    for (const [{ values, squares }, otherVector] of [
      [word, v],
      [context, u],
    ]) {
      [...otherVector, 1].forEach((value, i) => {
        const change = rate * Math.min(1, (count / 10) ** 0.75) * residual * value;
        values[i] -= change / Math.sqrt(squares[i]);
        squares[i] += change ** 2;
      });
    }
  }
  for (const [first, second, count] of pairs) {
    trainPair(inputs[first], outputs[second], count);
    if (first !== second) trainPair(inputs[second], outputs[first], count);
  }
  const getUpdates = (rows, old) =>
    old.map((row, r) => row.map((value, i) => (rows[r].values[i] - value) / rate));
  const getFloatBits = (count) => new Int32Array(Float32Array.of(count).buffer)[0];
  const actual = step(
    pairs.flatMap(([first, second, count]) => [first, second, getFloatBits(count)]),
    { rate },
  );
  const expected = {
    inputs: getUpdates(inputs, before.inputs),
    outputs: getUpdates(outputs, before.outputs),
  };
  expect(computeRelativeError(actual, expected)).toBeLessThan(1e-5);
});
