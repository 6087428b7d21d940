import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Random } from "@xinci/core";
import { VectorTable } from "@xinci/vectors";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { evaluateNer, evaluatePos, MAX_SENTENCE_WORDS, Tagger } from "./index.ts";

const KINDS = ["name", "title", "thing"];
const createWords = (kind, count = 8) => Array.from({ length: count }, (_, index) => `${kind}${index}`);

/** Words of the same kind have similar vectors. */
function createTable(words, seed = 1) {
  const createVector = (word) => {
    const random = new Random(seed, word);
    return [...KINDS, "", ""].map(
      (kind) => Number(kind !== "" && word.startsWith(kind)) + 0.15 * random.nextNormal() * seed,
    );
  };
  return VectorTable.from(words, Float32Array.from(words.flatMap(createVector)), 5);
}

/** A name is a person if a title follows it, and a location otherwise, so tagging needs context. */
function createSentences(count, seed, names = createWords("name")) {
  const random = new Random(seed);
  const pools = [names, createWords("title"), createWords("thing")];
  return Array.from({ length: count }, () => {
    const kinds = Array.from({ length: 2 + random.nextInteger(6) }, () => random.nextInteger(3));
    const getTag = (kind, index) => {
      if (kind === 0) return kinds[index + 1] === 1 ? "B-PER" : "B-LOC";
      return kind === 1 && kinds[index - 1] === 0 ? "I-PER" : "O";
    };
    return {
      words: kinds.map((kind) => pools[kind][random.nextInteger(pools[kind].length)]),
      tags: kinds.map(getTag),
    };
  });
}

const table = createTable(KINDS.flatMap((kind) => createWords(kind)));
const options = {
  table,
  train: createSentences(300, 1),
  hidden: 12,
  epochs: 8,
  dropout: 0,
  learningRate: 0.04,
};

describe("Tagger", () => {
  const { path: directory, remove } = mkdtempDisposableSync(join(tmpdir(), "xinci-tagger-"));
  afterAll(() => remove());
  let tagger;
  beforeAll(async () => {
    tagger = await Tagger.train(options);
    await tagger.save(directory);
  });

  it("tags sentences in their order, including empty ones and unknown words", async () => {
    expect(await tagger.tag([["name1", "title2", "thing0", "name3"], [], ["name1"], ["?"]])).toEqual([
      ["B-PER", "I-PER", "O", "B-LOC"],
      [],
      ["B-LOC"],
      [expect.toBeOneOf([...tagger.tags])],
    ]);
    expect(await tagger.tag([])).toEqual([]);
  });

  it("loads with its table extended, and reads the new word's vector", async () => {
    const loaded = await Tagger.load(directory, createTable([...table.words, "name-new", "thing-new"]));
    const texts = createSentences(30, 2).map(({ words }) => words);
    expect(await loaded.tag(texts)).toEqual(await tagger.tag(texts));
    expect(await loaded.tag([["name-new", "title0", "thing-new"]])).toEqual([["B-PER", "I-PER", "O"]]);
  });

  it("finds a word that is spelt in full width", async () => {
    expect(await tagger.tag([["name１", "title２", "thing０"]])).toEqual([["B-PER", "I-PER", "O"]]);
  });

  it("rejects another table", async () => {
    await expect(Tagger.load(directory, createTable(table.words, 3))).rejects.toThrow(
      "was trained on another table",
    );
  });

  it("rejects text that is not segmented, or is too long", async () => {
    await expect(tagger.tag(["我在北京"])).rejects.toThrow("sentences[0] is not an array of words");
    await expect(tagger.tag([createWords("name", MAX_SENTENCE_WORDS + 1)])).rejects.toThrow(
      "the limit is 4096",
    );
  });

  it.each([
    [{ train: [] }, "train has no words"],
    [{ train: [{ words: ["name0", "name1"], tags: ["O"] }] }, "train[0] has 2 words"],
    [{ train: [{ words: ["北京"], tags: ["O"] }] }, "The table has none of the 1 words"],
    [{ hidden: 0.5 }, "Invalid option hidden"],
  ])("rejects the training options %j", async (change, message) => {
    await expect(Tagger.train({ ...options, ...change })).rejects.toThrow(message);
  });
});

it("finds entities that the most frequent tag cannot, reproducibly for a seed", async () => {
  const task = { ...options, dev: createSentences(40, 3), test: createSentences(100, 2) };
  const result = await evaluateNer(task);
  expect(result.f1).toBeGreaterThan(0.95);
  expect(result.baselineF1).toBeLessThan(0.8);
  expect(await evaluateNer({ ...task, epochs: 1 })).toEqual(await evaluateNer({ ...task, epochs: 1 }));
});

it("tags out-of-vocabulary words better with their vectors than without", async () => {
  const tagByKind = ({ words }) => ({ words, tags: words.map((word) => word.replace(/[-\d].*/, "")) });
  const newWords = ["name-a", "thing-b"];
  const test = [...createSentences(50, 2), ...createSentences(50, 3, newWords)].map(tagByKind);
  const task = { ...options, train: options.train.map(tagByKind), test, epochs: 3 };
  const unknown = await evaluatePos(task);
  const embedded = await evaluatePos({
    ...task,
    newWords,
    table: createTable([...table.words, ...newWords]),
  });
  const count = test.flatMap(({ words }) => words.filter((word) => newWords.includes(word))).length;
  expect([unknown.newWordCount, embedded.newWordCount]).toEqual([count, count]);
  expect(embedded).toMatchObject({ accuracy: 1, newWordAccuracy: 1 });
  expect(unknown.newWordAccuracy).toBeLessThan(0.7);
  expect(unknown.accuracy).toBeGreaterThan(unknown.newWordAccuracy);
  expect(embedded.baseline.newWordAccuracy).toBeLessThan(0.7);
});
