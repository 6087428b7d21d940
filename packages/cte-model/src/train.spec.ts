import { countLiveTensors } from "@xinci/core/train";
import { Lexicon, Vocabulary } from "@xinci/lexicon";
import { trainMethod } from "@xinci/method";
import { beforeAll, expect, it } from "vitest";
import { saveAndLoadModel, createToyLanguage } from "../test/toy-language.ts";
import { loadModel } from "./encoder.ts";
import { cteMethod } from "./method.ts";
import { trainCte } from "./train.ts";

const toy = createToyLanguage();
const SMALL = {
  settings: { units: 12, posWidth: 4, attentionWidth: 8, hidden: 32, dropout: 0.1 },
  schedule: { epochs: 12, batchSize: 24, learningRate: 0.02 },
};
const tensorCounts = new Set();
let model, bind, encode;

beforeAll(async () => {
  const onEvent = ({ stage }) => stage === "definitions" && tensorCounts.add(countLiveTensors());
  model = await trainCte(toy.set, { onEvent }, SMALL);
  bind = await saveAndLoadModel(model, loadModel);
  encode = bind(toy.set.lexicon);
});

it("predicts held-out words, which are not among its targets", async () => {
  expect(await toy.scoreEncoder(encode)).toBeGreaterThan(0.8);
  expect(toy.heldOut.filter(({ word }) => model.targets.includes(word))).toEqual([]);
});

it("has the same tensor count at every step", () => {
  expect(tensorCounts.size).toBe(1);
});

it("gives a word the same vector alone, padded, and in another order", async () => {
  const batchResults = await bind(toy.set.lexicon)(toy.heldOut.toReversed(), toy.vocabulary);
  for (const [index, entry] of toy.heldOut.slice(0, 6).entries()) {
    const [unbatched] = await bind(toy.set.lexicon)([entry], toy.vocabulary);
    batchResults
      .at(-1 - index)
      .vector.forEach((value, axis) => expect(unbatched.vector[axis]).toBeCloseTo(value, 5));
  }
});

it("never reads a word's own vector", async () => {
  const fullLexicon = Lexicon.from(toy.table);
  const entry = { word: "江", definitions: ["江，河，江。"] };
  const reducedLexicon = fullLexicon.without(["江"]);
  expect(await bind(fullLexicon)([entry], new Vocabulary(fullLexicon))).toEqual(
    await bind(reducedLexicon)([entry], new Vocabulary(reducedLexicon)),
  );
});

it("reads usage sentences where there is no definition, as n-CTE", async () => {
  const [{ word, definitions }] = toy.heldOut;
  const [fromDefinitions, fromUsages, withoutText] = await encode(
    [
      { word, definitions },
      { word, definitions: [], examples: definitions },
      { word, definitions: [] },
    ],
    toy.vocabulary,
  );
  expect(fromUsages).toEqual(fromDefinitions);
  expect(withoutText).not.toEqual(fromDefinitions);
});

it("returns no vector for a word without evidence", async () => {
  expect(await encode([{ word: "鼯鼷", definitions: ["qqq，鼱。"] }], toy.vocabulary)).toEqual([undefined]);
});

it("rejects another table", () => {
  expect(() => bind(createToyLanguage({ seed: 2 }).set.lexicon)).toThrow(
    expect.objectContaining({ code: "MODEL_TABLE_MISMATCH" }),
  );
  expect(() => bind(createToyLanguage({ dimension: 8 }).set.lexicon)).toThrow(/16 dimensions and this one 8/);
});

it("pretrains on a corpus, and lists its words among the targets", async () => {
  const stages = new Set();
  const run = { maxSteps: 1, onEvent: ({ stage }) => stages.add(stage) };
  const { targets } = await trainCte(toy.set, run, { ...SMALL, corpus: [Array(6).fill("酒，茶。")] });
  expect([...stages]).toEqual(["usages", "definitions", "aggregator"]);
  expect(targets.filter((word) => !model.targets.includes(word)).sort()).toEqual(["茶", "酒"]);
});

it("runs both stages of the paper preset for 20 epochs in batches of 256, and warns without a corpus", async () => {
  const [stepCounts, warnings] = [{}, []];
  const onEvent = ({ kind, stage, step }) => kind === "step" && (stepCounts[stage] = step);
  // More than 128 and at most 256 examples in either stage make one step per epoch only at batch size 256.
  const target = toy.set.targets.find(({ definitions }) => definitions.length > 1);
  const { settings } = await trainMethod(cteMethod, {
    set: { ...toy.set, targets: Array(200).fill(target) },
    run: { onEvent },
    options: { preset: "paper", settings: { units: 4, attentionWidth: 4, hidden: 4 } },
    onWarning: (message) => warnings.push(message),
  });
  expect(stepCounts).toEqual({ definitions: 20, aggregator: 20 });
  expect(settings.aggregator).toMatchObject({ filters: 100, dropout: 0.5, residual: false });
  expect(warnings).toEqual([expect.stringContaining("corpus")]);
});
