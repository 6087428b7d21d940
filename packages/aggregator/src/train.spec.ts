import { Random, TableFrame } from "@xinci/core";
import { expect, it } from "vitest";
import { saveAndLoadModel, createToyLanguage } from "../test/toy-language.ts";
import { combineLinearly, loadAggregator } from "./combine.ts";
import { encodeByTexts } from "./encode-by-texts.ts";
import { DEFAULT_AGGREGATOR } from "./settings.ts";
import { trainAggregator } from "./train.ts";

const toy = createToyLanguage();
const frame = TableFrame.of(toy.set.lexicon);

/** A text encoder with noise and a constant bias. */
const encodeTexts = async (texts) =>
  texts.map(({ word, text }) => {
    const random = new Random(text);
    return frame.transform(toy.table.get(word)).map((value) => value + 0.5 + 0.2 * random.nextNormal());
  });

it.each(["cnn", "no-cnn"])("corrects the bias of the text encoder, as %s", async (kind) => {
  const settings = { ...DEFAULT_AGGREGATOR, kind };
  const networks = await trainAggregator({ set: toy.set, frame, encodeTexts, settings }, { epochs: 40 });
  const combine = await saveAndLoadModel({ method: "test", settings, targets: [], networks }, (model) =>
    loadAggregator(model, settings),
  );
  const [learned, linear] = await Promise.all(
    [combine, combineLinearly].map((combiner) =>
      toy.scoreEncoder(encodeByTexts(encodeTexts, combiner, frame)),
    ),
  );
  expect(learned).toBeGreaterThan(linear + 0.1);
});

it("returns the mean if no training word has several definitions, even without the residual connection", async () => {
  const settings = { ...DEFAULT_AGGREGATOR, residual: false };
  const networks = await trainAggregator({ set: { ...toy.set, targets: [] }, frame, encodeTexts, settings });
  const combine = await saveAndLoadModel({ method: "test", settings, targets: [], networks }, (model) =>
    loadAggregator(model, settings),
  );
  const words = [[1, 3].map((value) => new Float32Array(frame.dimension).fill(value))];
  expect(await combine(words)).toEqual([new Float32Array(frame.dimension).fill(2)]);
});

it("encodes only the new text when a word gets one more", async () => {
  const encodedTexts = [];
  const encodeWithSpy = (texts) => (encodedTexts.push(...texts.map(({ text }) => text)), encodeTexts(texts));
  const encode = encodeByTexts(encodeWithSpy, combineLinearly, frame);
  const before = await encode([{ word: "江河", definitions: ["一", "二"] }]);
  const entry = { word: "江河", definitions: ["一", "二", "三"] };
  const after = await encode([entry]);
  expect(encodedTexts).toEqual(["一", "二", "三"]);
  expect(after).not.toEqual(before);
  expect(after).toEqual(await encodeByTexts(encodeTexts, combineLinearly, frame)([entry]));
});
