import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { ModelFolder } from "@xinci/core";
import { expect, it } from "vitest";
import { createToyLanguage } from "../test/toy-language.ts";
import { loadModel } from "./encoder.ts";

const toy = createToyLanguage();
const getFixturePath = (path) => fileURLToPath(new URL(`../test/released/${path}`, import.meta.url));
const loadFixture = async (name) =>
  (await loadModel(await ModelFolder.open(getFixturePath(`${name}/model`))))(toy.set.lexicon);

it.each(["draft-only", "refined"])(
  "reproduces the stored predictions of the format 1 model %s",
  async (name) => {
    const predictions = await (await loadFixture(name))(toy.heldOut.slice(0, 2), toy.vocabulary);
    const expected = JSON.parse(readFileSync(getFixturePath(`${name}/answers.json`), "utf8"));
    expect(predictions.map(({ confidence, vector }) => [confidence, ...vector])).toEqual(
      expected.map((values) => values.map((value) => expect.closeTo(value, 4))),
    );
  },
);

it("gives a format 1 model the same vector alone and in a batch", async () => {
  const encode = await loadFixture("refined");
  const batched = await encode(toy.heldOut, toy.vocabulary);
  for (const [index, entry] of toy.heldOut.entries()) {
    const [{ vector }] = await encode([entry], toy.vocabulary);
    expect([...vector]).toEqual(Array.from(batched[index].vector, (value) => expect.closeTo(value, 5)));
  }
});
