import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  collatePacked,
  collatePadded,
  createSentenceNetwork,
  encodeSentences,
  getTokenization,
  loadBert,
  PACKED_INPUTS,
  writeTinyBert,
} from "@xinci/bert";
import { Random } from "@xinci/core";
import { initialWeights, Learner } from "@xinci/core/train";
import { describe, expect, it } from "vitest";
import { collateFinalWordBatch, collatePairBatch } from "./examples.ts";
import { fineTune } from "./fine-tune.ts";
import { createFinalWordNetwork } from "./network.ts";
import { listDictionaryPassages, readCorpusPassages, samplePassages } from "./passages.ts";
import { PRESETS } from "./presets.ts";

const CHARACTERS = "甲乙丙丁戊己庚辛壬癸";

async function createTinyBert() {
  await using directory = await mkdtempDisposable(join(tmpdir(), "semts-"));
  await writeTinyBert(directory.path, { texts: [CHARACTERS] });
  return await loadBert(directory.path);
}

const bert = await createTinyBert();
const { cls, sep, mask } = bert.tokenizer;
const tokenize = (text) => bert.tokenizer.tokenize(text);
const createPassage = (sentence, previous = "") => ({ previous, sentence });
const allPrefixes = { ...getTokenization(bert), prefixes: Infinity };

async function runNetwork(network, inputs) {
  const trainer = new Learner(network, initialWeights(network, 1, bert.weights));
  const { data } = await trainer.predict(inputs);
  trainer.dispose();
  return data;
}

describe("Final Word Prediction", () => {
  it("has Figure 6's examples, with each prefix once", () => {
    const inputs = collateFinalWordBatch(
      [createPassage("甲乙丙"), createPassage("丁戊")],
      allPrefixes,
      new Random(1),
    );
    const prefixes = ["甲", "甲乙", "甲乙丙", "丁", "丁戊"];
    expect([...inputs["prefixes.ids"].data]).toEqual(
      prefixes.flatMap((text) => [cls, ...tokenize(text), sep]),
    );
    expect([[...inputs.shorter.data], [...inputs.longer.data]]).toEqual([
      [0, 1, 3],
      [1, 2, 4],
    ]);
    expect([...inputs.finalWords.data]).toEqual(tokenize("乙丙戊"));
  });

  it("samples every range of consecutive prefixes", () => {
    const random = new Random(1);
    const sampleFinalWords = () =>
      collateFinalWordBatch(
        [createPassage("甲乙丙丁戊")],
        { ...allPrefixes, prefixes: 2 },
        random,
      ).finalWords.data.join();
    expect(new Set(Array.from({ length: 50 }, sampleFinalWords))).toEqual(
      new Set(["乙丙", "丙丁", "丁戊"].map((text) => tokenize(text).join())),
    );
  });

  it("does not depend on the tokens after a prefix", async () => {
    const computeLogits = (sentence) =>
      runNetwork(
        createFinalWordNetwork(bert.config),
        collateFinalWordBatch([createPassage(sentence)], allPrefixes, new Random(1)),
      );
    const [first, second] = [await computeLogits("甲乙丙丁"), await computeLogits("甲乙丙癸")];
    const commonLength = 2 * bert.config.vocabularySize;
    expect(first.subarray(0, commonLength)).toEqual(second.subarray(0, commonLength));
    expect(first.subarray(commonLength)).not.toEqual(second.subarray(commonLength));
  });

  it("computes the same vectors in the packed and padded layouts", async () => {
    const sequences = ["甲", "乙丙丁戊", "己庚"].map((text) => ({ ids: bert.tokenizer.encode(text) }));
    const network = {
      inputs: PACKED_INPUTS,
      forward: (ops, batch) => encodeSentences(ops, bert.config, "attention", batch),
    };
    const packed = await runNetwork(network, collatePacked(sequences));
    const padded = await runNetwork(
      createSentenceNetwork(bert.config, "attention"),
      collatePadded(sequences),
    );
    padded.forEach((value, index) => expect(packed[index]).toBeCloseTo(value, 4));
  });

  it("exceeds the majority-class accuracy, with the frozen layers unchanged", async () => {
    const random = new Random("text");
    const passages = Array.from({ length: 700 }, () =>
      createPassage(Array.from({ length: 6 }, () => CHARACTERS[random.nextInteger(10)]).join(""), "甲"),
    );
    const { bert: tuned, score } = await fineTune(bert, [passages], {
      ...PRESETS.small,
      freeze: 1,
      learningRate: 0.01,
      epochs: 2,
    });
    expect(score.mostFrequentGuess).toBeLessThan(0.2);
    expect(score.accuracy).toBeGreaterThan(0.8);
    const changed = [...bert.weights]
      .filter(([name, array]) => tuned.weights.get(name) !== array)
      .map(([name]) => name);
    expect(changed).toEqual([...bert.weights.keys()].filter((name) => name.startsWith("encoder.layer.1.")));
  });

  it("rejects text without sentences", async () => {
    await expect(fineTune(bert, [[createPassage("甲"), createPassage("乙")]], PRESETS.small)).rejects.toThrow(
      "the text has 0",
    );
  });
});

it("masks 15% of a pair's words, labels whether it is a true pair, and truncates it to maxTokens", () => {
  const passages = Array.from({ length: 400 }, () => createPassage("乙".repeat(50), "甲".repeat(50)));
  const inputs = collatePairBatch(
    passages,
    [createPassage("", "丙".repeat(50))],
    { ...getTokenization(bert), maxTokens: 23 },
    new Random(1),
  );
  const tokens = [...inputs["pairs.ids"].data];
  const maskedIndices = [...inputs.maskedIndices.data];
  expect(maskedIndices).toHaveLength(400 * 3);
  expect(maskedIndices.filter((index) => tokens[index] === mask).length / maskedIndices.length).toBeCloseTo(
    0.8,
    1,
  );
  maskedIndices.forEach((index, row) => (tokens[index] = inputs.maskedWords.data[row]));
  const nextSentenceLabels = [...inputs.nextSentenceLabels.data];
  expect(tokens).toEqual(
    nextSentenceLabels.flatMap((isNotNext) => [
      cls,
      ...tokenize((isNotNext ? "丙" : "甲").repeat(10)),
      sep,
      ...tokenize("乙".repeat(10)),
      sep,
    ]),
  );
  expect(nextSentenceLabels.filter(Boolean).length / 400).toBeCloseTo(0.5, 1);
  expect(inputs["pairs.segments"].data.subarray(0, 23).join("")).toBe("0".repeat(12) + "1".repeat(11));
  expect(inputs.clsIndices.data[1]).toBe(23);
});

describe("the sample of sentences", () => {
  const samplePairs = async (source, size = 9) =>
    (await samplePassages(source, size, new Random(1)))
      .map(({ previous, sentence }) => `${previous}>${sentence}`)
      .sort();

  it("keeps each sentence once, with the one before it", async () => {
    expect(await samplePairs(readCorpusPassages([["a。b。"], ["c。a。"]]))).toEqual([
      ">a。",
      "a。>b。",
      "b。>c。",
    ]);
    expect(
      await samplePairs(listDictionaryPassages([{ word: "w", definitions: ["a。b。"], examples: ["c"] }])),
    ).toEqual(["a。>b。", "w>a。", "w>c"]);
  });

  it("is uniform over the text", async () => {
    const sampled = await samplePairs(
      [
        Array.from({ length: 10_000 }, (_, index) =>
          createPassage(`${index}`, index < 5000 ? "early" : "late"),
        ),
      ],
      1000,
    );
    expect(sampled).toHaveLength(1000);
    expect(sampled.filter((text) => text.startsWith("late")).length / 1000).toBeCloseTo(0.5, 1);
  });
});
