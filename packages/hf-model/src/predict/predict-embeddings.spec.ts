import { readFileSync } from "node:fs";
import { writeTinyBert } from "@xinci/bert";
import { Embedder } from "@xinci/embedder";
import { scaleToNorm } from "@xinci/lexicon";
import { encodeSafetensors } from "@xinci/io";
import { expect, it } from "vitest";
import { countTokens, createDirectory, createUnigram, readRows, writeFiles } from "../../test/models.ts";
import { extendModel } from "../extend-model.ts";
import { calibrateOnTokens } from "./calibrate.ts";
import { computeCosineDistance, fitRidge } from "./linear-algebra.ts";

const { table } = await Embedder.load();
const calibrationWords = readFileSync(new URL("../../data/calibration.tsv", import.meta.url), "utf8").match(
  /^\S+/gm,
);
const GLOSSARY = [
  { word: "芒果", definitions: ["一种热带水果，果肉黄色，味道香甜。"] },
  { word: "麻雀", definitions: ["一种常见的小鸟，羽毛褐色，吃谷粒和昆虫。"] },
];
const terms = GLOSSARY.map(({ word }) => word);

it("predicts a removed token better than its subword mean, whatever the glossary's order", async () => {
  // The model's embeddings are a linear map of the built-in table's vectors.
  const DIMENSION = 64;
  const getEmbedding = (word) => scaleToNorm(table.get(word).slice(0, DIMENSION).reverse());
  const characters = [...calibrationWords, ...terms].flatMap((word) => [...word]);
  const words = [...new Set([...table.words.slice(0, 4000), ...calibrationWords, ...characters])].filter(
    (word) => table.has(word) && /^\p{Script=Han}+$/u.test(word) && !terms.includes(word),
  );
  const tokenizer = createUnigram(words);
  const data = new Float32Array(countTokens(tokenizer) * DIMENSION);
  words.forEach((word, index) => data.set(getEmbedding(word), (index + 2) * DIMENSION));
  const source = writeFiles({
    "tokenizer.json": tokenizer,
    "model.safetensors": encodeSafetensors(
      new Map([["embeddings", { shape: [countTokens(tokenizer), DIMENSION], data }]]),
    ),
  });
  const predict = async (glossary) => {
    const outputDirectory = createDirectory();
    const { calibration } = await extendModel(glossary, { source, outputDirectory });
    return { calibration, rows: readRows(outputDirectory, "embeddings").slice(-2) };
  };

  const { calibration, rows } = await predict(GLOSSARY);
  expect(calibration.objective).toBe("held-out tokens");
  expect(calibration.error).toBeLessThan(0.8 * calibration.subwordMeanError);
  terms.forEach((term, index) => {
    const [first, second] = [...term].map(getEmbedding);
    const subwordSum = first.map((value, axis) => value + second[axis]);
    expect(computeCosineDistance(Float32Array.from(rows[index]), getEmbedding(term))).toBeLessThan(
      computeCosineDistance(subwordSum, getEmbedding(term)),
    );
  });
  const reversed = await predict(GLOSSARY.toReversed());
  expect(reversed.rows.toReversed().flat()).toEqual(rows.flat().map((value) => expect.closeTo(value, 4)));
});

it("calibrates a character-level BERT on its hidden states", async () => {
  const source = createDirectory();
  await writeTinyBert(source, { texts: [...table.words.slice(0, 1000), ...calibrationWords, ...terms] });
  const { calibration, added } = await extendModel(GLOSSARY, { source, outputDirectory: createDirectory() });
  expect(added).toEqual(terms);
  expect(calibration).toMatchObject({ objective: "hidden states", sampleCount: 48 });
  expect(calibration.error).toBeLessThan(calibration.subwordMeanError);
});

it("recovers the weights of an exact blend", () => {
  const mean = Float32Array.of(1, 1, 1);
  const samples = [{ offsets: [Float32Array.of(1, 0, 0), Float32Array.of(0, 2, 0)] }];
  const { weights } = calibrateOnTokens(mean, samples, [Float32Array.of(1.25, 2, 1)]);
  expect(weights).toEqual([expect.closeTo(0.25, 3), expect.closeTo(0.5, 3)]);
});

it("keeps the subword mean where the least-squares blend has a larger cosine distance", () => {
  const samples = [
    { offsets: [Float32Array.of(1, 0), Float32Array.of(1, 1)] },
    { offsets: [Float32Array.of(1, 0), Float32Array.of(0, 1)] },
  ];
  const { weights } = calibrateOnTokens(new Float32Array(2), samples, [
    Float32Array.of(9, 0),
    Float32Array.of(1, 0),
  ]);
  expect(weights).toEqual([1, 0]);
});

it("fits the closed-form ridge solution", async () => {
  // (XᵀX + I)⁻¹ Xᵀy with XᵀX = [[2, 1], [1, 2]] and Xᵀy = [4, 5].
  const inputs = { shape: [3, 2], data: Float32Array.of(1, 0, 0, 1, 1, 1) };
  const { data } = await fitRidge(inputs, { shape: [3, 1], data: Float32Array.of(1, 2, 3) }, 1);
  expect([...data]).toEqual([expect.closeTo(7 / 8, 5), expect.closeTo(11 / 8, 5)]);
});
