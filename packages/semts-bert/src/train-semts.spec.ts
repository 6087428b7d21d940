import { mkdtempDisposableSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeTinyBert } from "@xinci/bert";
import { ModelFolder, Random } from "@xinci/core";
import { saveModel } from "@xinci/core/train";
import { addScaled, buildTrainingSet, dot, Lexicon, Vocabulary, scaleToNorm } from "@xinci/lexicon";
import { VectorTable } from "@xinci/vectors";
import { afterAll, describe, expect, it } from "vitest";
import { measureCollapse } from "./collapse.ts";
import { loadModel, loadSentenceEncoder } from "./model.ts";
import { trainSemts } from "./train-semts.ts";

const MEANINGS = [..."山水火木金土日月"];
const DIMENSION = 12;
const root = mkdtempDisposableSync(join(tmpdir(), "semts-"));
afterAll(() => root.remove());
const createDirectory = () => mkdtempSync(join(root.path, "case-"));

/** A word's vector is the sum of those of its definition's characters, and independent of its spelling. */
function createToyLanguage(seed) {
  const random = new Random(seed);
  const axes = MEANINGS.map(() => Float32Array.from({ length: DIMENSION }, () => random.nextNormal()));
  const values = new Float32Array(600 * DIMENSION);
  const entries = Array.from({ length: 600 }, (_, row) => {
    const parts = random.shuffle(MEANINGS.keys()).slice(0, 3);
    for (const part of parts)
      addScaled(values.subarray(row * DIMENSION, (row + 1) * DIMENSION), axes[part], 1);
    const texts = [parts, parts.toReversed()].map(
      (order) => `${order.map((part) => MEANINGS[part]).join("")}。`,
    );
    return { word: `词${String.fromCodePoint(0xac00 + row)}`, definitions: texts.slice(0, 1 + (row % 2)) };
  });
  return {
    entries,
    lexicon: Lexicon.from(
      VectorTable.from(
        entries.map(({ word }) => word),
        values,
        DIMENSION,
      ),
    ),
  };
}

const { entries, lexicon } = createToyLanguage(1);
const unseen = entries.slice(0, 40);
const set = buildTrainingSet(lexicon, entries, { exclude: unseen.map(({ word }) => word) });
const backbone = createDirectory();
await writeTinyBert(backbone, { texts: [...MEANINGS, "词。"] });

describe.each([
  ["SEMTS-BERT", { freeze: 1 }],
  ["mean-pooled BERT", { fineTune: false }],
])("%s, saved and opened", async (_, options) => {
  const path = createDirectory();
  await saveModel(path, await trainSemts(set, { backbone, ...options }, { maxSteps: 6 }));
  const bind = await loadModel(await ModelFolder.open(path));
  const encode = (glossary) => bind(lexicon)(glossary, new Vocabulary(lexicon));

  it("predicts the vectors of held-out words from their definitions", async () => {
    const cosines = (await encode(unseen)).map(({ vector }, row) =>
      dot(scaleToNorm(vector), scaleToNorm(lexicon.table.row(row))),
    );
    expect(cosines.reduce((sum, cosine) => sum + cosine) / cosines.length).toBeGreaterThan(0.9);
  });

  it("gives no vector if neither the word nor its text has a known token", async () => {
    const texts = [
      ["龘", "靐。"],
      ["龘", "山"],
      ["山", "靐"],
    ];
    const vectors = await encode(texts.map(([word, text]) => ({ word, definitions: [text] })));
    expect(vectors.map(Boolean)).toEqual([false, true, true]);
    expect(await encode([])).toEqual([]);
  });

  it("keeps the raw sentence vector, in both precisions", async () => {
    const [[float32Vector], [int8Vector]] = await Promise.all(
      ["float32", "int8"].map(async (precision) =>
        (await loadSentenceEncoder(path, { precision })).encode(["山水。"]),
      ),
    );
    expect(float32Vector).toHaveLength(32);
    expect(int8Vector).not.toEqual(float32Vector);
    expect(dot(scaleToNorm(float32Vector), scaleToNorm(int8Vector))).toBeGreaterThan(0.99);
  });

  it("rejects another table", () => {
    expect(() => bind(createToyLanguage(2).lexicon)).toThrow("trained on another table");
  });
});

it("fine-tunes on the corpus if there is one, under the paper's preset too", async () => {
  const corpus = () => [["山水火木。日月山水火。"]];
  const { settings } = await trainSemts(set, { backbone, corpus, preset: "paper" }, { maxSteps: 1 });
  expect([4, 5]).toContain(settings.finalWord.examples);
});

it("rejects a backbone whose vocabulary does not cover the dictionary", async () => {
  const latinBackbone = createDirectory();
  await writeTinyBert(latinBackbone, { texts: ["abc"] });
  await expect(trainSemts(set, { backbone: latinBackbone, fineTune: false })).rejects.toThrow(
    "no token of the dictionary",
  );
});

it("shows that two free encoders collapse", async () => {
  const { before, after } = await measureCollapse(entries.slice(0, 200));
  expect(after.spread).toBeLessThan(before.spread / 20);
});
