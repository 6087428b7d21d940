import { Random } from "@xinci/core";
import { countLiveTensors, initialWeights, Learner, trainStage } from "@xinci/core/train";
import { VectorTable } from "@xinci/vectors";
import { describe, expect, it } from "vitest";
import { evaluateMatcher, lowFrequencyWords, MATCHERS, createMatcherStage } from "./index.ts";
import { fitTfIdfCosine } from "./tf-idf.ts";

const TOPICS = [..."猫狗鱼鸟"];
const FILLERS = [..."的了吗呢"];
const random = new Random("table");
const table = VectorTable.from(
  [...TOPICS, ...FILLERS],
  new Float32Array(8 * 12).map(() => random.nextNormal()),
  12,
);

/** Two sentences match if they are about the same animal. */
function createPairs(count, seed) {
  const random = new Random(seed);
  const createSentence = (topic) =>
    random.shuffle([...TOPICS[topic].repeat(4), ...random.shuffle(FILLERS).slice(0, random.nextInteger(3))]);
  return Array.from({ length: count }, (_, index) => {
    const [topic, label] = [random.nextInteger(4), index % 2];
    return {
      first: createSentence(topic),
      second: createSentence(label ? topic : (topic + 1 + random.nextInteger(3)) % 4),
      label,
    };
  });
}

const NETWORKS = MATCHERS.filter((matcher) => matcher !== "tf-idf");
const task = {
  table,
  train: createPairs(320, 1),
  test: createPairs(100, 2),
  hidden: 12,
  perspectives: 3,
  blockLayers: 1,
  growth: 4,
  maxLength: 8,
  dropout: 0,
  epochs: 6,
  batchSize: 32,
  learningRate: 0.02,
};

it.each(MATCHERS)("%s learns which pairs match, and leaks no tensor", async (matcher) => {
  const before = countLiveTensors();
  const result = await evaluateMatcher({ ...task, matcher, dev: createPairs(40, 3) });
  expect(result.majority).toBe(0.5);
  expect(Math.min(result.accuracy, result.precision, result.recall, result.f1)).toBeGreaterThan(0.85);
  expect(countLiveTensors()).toBe(before);
});

describe.each(NETWORKS)("%s", (matcher) => {
  const irregularPairs = [
    { first: ["猫", "的的的"], second: ["猫"], label: 1 },
    { first: [], second: ["生词", "狗"], label: 0 },
    { first: [..."猫狗鱼鸟的了吗呢猫狗鱼"], second: [..."鱼鸟的了吗呢猫狗鱼"], label: 1 },
  ];
  it.each(["word", "character"])("by %s scores a pair independently of padding", async (unit) => {
    const stage = createMatcherStage({ ...task, matcher, unit, train: irregularPairs, maxLength: 10 });
    const weights = initialWeights(stage.network, 1, stage.weights);
    // Biases start at zero, where they would hide a missing mask.
    for (const [name, { data }] of weights)
      if (name.endsWith("bias")) data.forEach((_, index) => (data[index] = 0.3 * random.nextNormal()));
    using learner = new Learner(stage.network, weights);
    const predictScores = async (examples) => [
      ...(await learner.predict(stage.collateBatch(examples).inputs)).data,
    ];
    const individualScores = await Promise.all(stage.examples.map((pair) => predictScores([pair])));
    expect(await predictScores(stage.examples)).toEqual(
      individualScores.flat().map((score) => expect.closeTo(score, 4)),
    );
  });
});

it("tunes the training set's vectors when they are dynamic, as characters' are by default, and no others", async () => {
  const listChangedTokens = async (options) => {
    const stage = createMatcherStage({
      ...task,
      matcher: "mlp",
      epochs: 1,
      test: [{ first: ["新"], second: ["猫"], label: 0 }],
      ...options,
    });
    const { tokens, rows } = stage.vocabulary;
    const tuned = (await trainStage(stage)).get("tokens")?.data;
    return tokens.filter((_, id) => tuned && tuned[id * 12] !== rows[id][0]).sort();
  };
  expect(await listChangedTokens({})).toEqual([]);
  expect(await listChangedTokens({ embeddings: "dynamic" })).toEqual(table.words.toSorted());
  expect(await listChangedTokens({ unit: "character" })).toEqual(table.words.toSorted());
});

it("splits text into words or characters, without its spaces", () => {
  const train = [{ first: "我喜欢 猫", second: "𠮷", label: 1 }];
  const listVocabulary = (unit) =>
    createMatcherStage({ matcher: "mlp", unit, table, train, test: train }).vocabulary.tokens.slice(1);
  expect(listVocabulary("word")).toEqual(["我", "喜欢", "猫", "𠮷"]);
  expect(listVocabulary("character")).toEqual([..."我喜欢猫𠮷"]);
});

it("gives the TF-IDF cosines that scikit-learn's TfidfVectorizer gives", () => {
  const createPair = (first, second) => ({ first: [...first], second: [...second], label: 0 });
  const computePairCosine = fitTfIdfCosine([createPair("aab", "ac"), createPair("bd", "a")]);
  expect(
    [createPair("aab", "ac"), createPair("bd", "abd"), createPair("ac", "bd"), createPair("", "a")].map(
      computePairCosine,
    ),
  ).toEqual([0.45776371, 0.89398357, 0, 0].map((value) => expect.closeTo(value, 7)));
});

describe("lowFrequencyWords", () => {
  const sample = [{ first: [..."猫猫猫猫鸟"], second: ["呢", "呢", "生词", "的", "猫"], label: 0 }];
  it.each([
    [0, [], 0],
    [0.25, ["生词"], 0.1],
    [0.4, ["生词", "呢", "的"], 0.4],
    [1, ["生词", "呢", "的", "鸟", "猫"], 1],
  ])("at a rate of %d takes the rarest words that fit", (rate, words, reached) => {
    expect(lowFrequencyWords(sample, { table, rate })).toEqual({ words, rate: reached });
  });

  it("skips words that cannot be replaced, and rejects a percentage", () => {
    expect(
      lowFrequencyWords(sample, { table, rate: 0.25, eligible: (word) => word !== "生词" }).words,
    ).toEqual(["呢"]);
    expect(() => lowFrequencyWords(sample, { table, rate: 5 })).toThrow("from 0 to 1");
  });
});

it.each([
  [{ matcher: "bert" }, "Invalid option matcher"],
  [{ maxLength: 10_000 }, "Invalid option maxLength"],
  [{ test: [] }, "test is empty"],
  [{ train: [{ first: "猫", second: "狗", label: "1" }] }, 'train[0] has the label "1"'],
  [{ dev: [{ first: "猫", label: 1 }] }, 'dev[0] needs "first" and "second"'],
])("rejects %j", async (change, message) => {
  await expect(evaluateMatcher({ ...task, matcher: "mlp", ...change })).rejects.toThrow(message);
});
