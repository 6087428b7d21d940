import { Lexicon, Vocabulary } from "@xinci/lexicon";
import { trainMethod } from "@xinci/method";
import { VectorTable } from "@xinci/vectors";
import { beforeAll, describe, expect, it } from "vitest";
import { saveAndLoadModel, createToyLanguage } from "../../test/toy-language.ts";
import { characterMean, definitionMean } from "./means.ts";
import { methods } from "./methods.ts";

const toy = createToyLanguage();
const other = createToyLanguage({ seed: 2 });
const run = { epochs: 30, patience: 30 };

describe.each(methods)("$name", (method) => {
  const isTableSpecific = !method.name.endsWith("-mean");
  let model, bind;
  beforeAll(async () => {
    model = await trainMethod(method, { set: toy.set, run });
    bind = await saveAndLoadModel(model, method.load);
  });

  it("predicts the vectors of held-out words, which are not training targets", async () => {
    expect(await toy.scoreEncoder(bind(toy.set.lexicon))).toBeGreaterThan(0.7);
    expect(toy.heldOut.filter(({ word }) => model.targets.includes(word))).toEqual([]);
  });

  it("returns no vector for a word without evidence", async () => {
    expect(await bind(toy.set.lexicon)([{ word: "鼯鼷", definitions: ["qqq。"] }], toy.vocabulary)).toEqual([
      undefined,
    ]);
  });

  it.runIf(isTableSpecific)("rejects another table", () => {
    expect(() => bind(other.set.lexicon)).toThrow("trained on another table");
  });

  it.runIf(!isTableSpecific)("accepts any table", async () => {
    expect(await other.scoreEncoder(bind(other.set.lexicon))).toBeGreaterThan(0.7);
  });
});

it("averages unit vectors, weighting a definition's words by rank", async () => {
  const values = Float32Array.of(2, 0, 0, 3, 7, 7);
  const vocabulary = new Vocabulary(Lexicon.from(VectorTable.from(["茶", "叶", "茶叶"], values, 2)));
  const entries = [{ word: "茶叶", definitions: ["茶，叶，叶。"] }];
  expect([...(await characterMean(entries, vocabulary))[0].vector]).toEqual([1, 1]);
  const [{ vector }] = await definitionMean(entries, vocabulary);
  expect(vector[0]).toBeCloseTo(1 / 501, 6);
  expect(vector[1]).toBeCloseTo((2 * 2) / 502, 6);
});
