import { Random } from "@xinci/core";
import { countLiveTensors } from "@xinci/core/train";
import { expect, test } from "vitest";
import { createEntries, createMethod, createTable } from "../../test/word-fixtures.ts";
import { LEFT_UNKNOWN, tableWithNewWords } from "../index.ts";
import { classifyDocuments, classifyPairs, classifySentences, classifyWords } from "./index.ts";

const OPTIONS = { units: 16, epochs: 12, patience: 12, learningRate: 0.03 };

function generateSplits(createExample) {
  const random = new Random("examples");
  const createSplit = (length) => Array.from({ length }, (_, index) => createExample(index % 2, random));
  return { train: createSplit(192), dev: createSplit(32), test: createSplit(64) };
}

/** Counts 甲 and 乙, with a large offset and a small scale, like an unnormalised encoder. */
const encoder = {
  encode: async (sentences) =>
    sentences.map((text) =>
      Float32Array.of(text.split("甲").length / 1e3, text.split("乙").length / 1e3, 50),
    ),
};

test("classifying words depends on the vectors in the table from tableWithNewWords", async () => {
  const truth = { 足球: [1, 0, 0], 股票: [0, 1, 0], 的: [0, 0, 1] };
  const texts = generateSplits((kind, random) => ({
    words: random.shuffle([kind ? "足球" : "股票", ...Array(random.nextInteger(5)).fill("的"), "生词"]),
    label: `class ${kind}`,
  }));
  const scoreMethod = async (method) =>
    classifyWords(
      texts,
      await tableWithNewWords(method, createEntries("足球", "股票"), createTable(truth)),
      OPTIONS,
    );
  expect(await scoreMethod(createMethod(truth))).toEqual({
    accuracy: 1,
    balancedAccuracy: 1,
    majority: 0.5,
    classes: 2,
    predictions: texts.test.map(({ label }) => label),
    sizes: { train: 192, dev: 32, test: 64 },
  });
  expect((await scoreMethod(LEFT_UNKNOWN)).accuracy).toBeLessThan(0.7);
});

test("a document's class can depend on the order of its sentences, up to maxSentences", async () => {
  const texts = generateSplits((kind, random) => ({
    text: `丙。${kind ? "甲。乙。" : "乙。甲。"}${"丙。".repeat(random.nextInteger(3))}`,
    label: `class ${kind}`,
  }));
  expect((await classifyDocuments(texts, encoder, OPTIONS)).accuracy).toBe(1);
  expect((await classifyDocuments(texts, encoder, { ...OPTIONS, maxSentences: 1 })).accuracy).toBe(0.5);
});

test("a pair's class can depend on the relation of its sentences", async () => {
  const pairs = generateSplits((kind, random) => {
    const first = random.nextInteger(2);
    return { first: "甲乙"[first], second: "甲乙"[first ^ kind], label: kind ? "differ" : "agree" };
  });
  expect((await classifyPairs(pairs, encoder, OPTIONS)).accuracy).toBe(1);
});

test("a probe encodes only its sample, learns, and leaks no tensor", async () => {
  const texts = generateSplits((kind, random) => ({
    text: `${"甲乙"[kind]}${random.next()}`,
    label: `class ${kind}`,
  }));
  const counts = [];
  const countingEncoder = {
    encode: (sentences) => (counts.push(sentences.length), encoder.encode(sentences)),
  };
  const tensors = countLiveTensors();
  const score = await classifySentences(texts, countingEncoder, {
    ...OPTIONS,
    sizes: { train: 64, dev: 0, test: 10 },
  });
  expect(score).toMatchObject({ accuracy: 1, sizes: { train: 64, dev: 0, test: 10 } });
  expect(counts).toEqual([74]);
  expect(countLiveTensors()).toBe(tensors);
});

test("a rare class is predicted only where the loss is balanced", async () => {
  // 甲 marks every rare example, but is three times as often a common one.
  const texts = generateSplits((kind, random) => ({
    text: "乙甲"[kind],
    label: kind && random.nextInteger(4) === 0 ? "rare" : "common",
  }));
  const scoreWithBalance = (balance) =>
    classifySentences(texts, encoder, { ...OPTIONS, balance, sizes: { dev: 0 } });
  const unbalanced = await scoreWithBalance(0);
  expect(unbalanced).toMatchObject({ accuracy: unbalanced.majority, balancedAccuracy: 0.5 });
  expect((await scoreWithBalance(1)).balancedAccuracy).toBeGreaterThan(0.7);
});

test("rejects an empty split and invalid encoder output", async () => {
  const texts = generateSplits((kind) => ({ text: "甲乙"[kind], label: "any" }));
  const classifyWithVectors = (vectors) => classifySentences(texts, { encode: async () => vectors });
  await expect(classifySentences({ ...texts, test: [] }, encoder)).rejects.toThrow("test split is empty");
  await expect(classifyWithVectors([])).rejects.toThrow("0 vectors for 2 sentences");
  await expect(classifyWithVectors([Float32Array.of(1), Float32Array.of(NaN)])).rejects.toThrow(
    'vector for "乙"',
  );
});
