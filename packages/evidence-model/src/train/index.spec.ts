import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ModelFolder } from "@xinci/core";
import { encodeSafetensors } from "@xinci/io";
import { dot, Lexicon, scaleToNorm, Vocabulary } from "@xinci/lexicon";
import { scoreVectors, VectorTable } from "@xinci/vectors";
import { beforeAll, expect, it } from "vitest";
import { saveAndLoadModel, createToyLanguage } from "../../test/toy-language.ts";
import { loadModel } from "../encoder.ts";
import { DEFAULT_SETTINGS } from "../settings.ts";
import { trainEvidence } from "./index.ts";

const toy = createToyLanguage();
const settings = { ...DEFAULT_SETTINGS, width: 16, layers: 1, heads: 2, kin: 8 };
let model, bindEncoder, predictions;

beforeAll(async () => {
  const also = [createToyLanguage({ seed: 3, dimension: 12 }).set];
  const corpus = [toy.entries.map(({ word, definitions }) => `${word}，${definitions[0]}`)];
  model = await trainEvidence({ ...toy.set, validation: [] }, { epochs: 40 }, { settings, also, corpus });
  bindEncoder = await saveAndLoadModel(model, loadModel);
  predictions = await bindEncoder(toy.set.lexicon)(toy.heldOut, toy.vocabulary);
});

it("predicts held-out words, also in an unseen table of another dimension", async () => {
  const other = createToyLanguage({ seed: 2, dimension: 24 });
  expect(await toy.scoreEncoder(bindEncoder(toy.set.lexicon))).toBeGreaterThan(0.9);
  expect(await other.scoreEncoder(bindEncoder(other.set.lexicon))).toBeGreaterThan(0.9);
  expect(toy.heldOut.filter(({ word }) => model.targets.includes(word))).toEqual([]);
});

it("is equivariant to an orthogonal transform of the table", async () => {
  const reflectVector = (vector) => vector.toReversed().map((value, index) => (index % 2 ? value : -value));
  const { words, dimension } = toy.table;
  const values = Float32Array.from(words.flatMap((word) => [...reflectVector(toy.table.get(word))]));
  const hidden = [...toy.heldOut, ...toy.set.validation].map(({ word }) => word);
  const lexicon = Lexicon.from(VectorTable.from(words, values, dimension)).without(hidden);
  const reflected = await bindEncoder(lexicon)(toy.heldOut, new Vocabulary(lexicon));
  // Lexical neighbours are ranked by quantised cosines, which can swap two close ones.
  reflected.forEach(({ vector }, index) =>
    expect(dot(scaleToNorm(vector), scaleToNorm(reflectVector(predictions[index].vector)))).toBeGreaterThan(
      0.995,
    ),
  );
});

it("gives a word the same vector and confidence alone and in a batch", async () => {
  const [{ vector, confidence }] = await bindEncoder(toy.set.lexicon)([toy.heldOut[0]], toy.vocabulary);
  const expected = [...predictions[0].vector, predictions[0].confidence];
  expect([...vector, confidence]).toEqual(expected.map((value) => expect.closeTo(value, 6)));
});

it("has a mean confidence near the mean overlap@10 of held-out words", () => {
  const { overlapAt10 } = scoreVectors(
    toy.table,
    predictions.map(({ vector }, index) => ({ word: toy.heldOut[index].word, vector })),
  );
  const meanConfidence =
    predictions.reduce((sum, { confidence }) => sum + confidence, 0) / predictions.length;
  expect(Math.abs(meanConfidence - overlapAt10)).toBeLessThan(0.1);
});

it("lists attributions by descending magnitude, each word once", () => {
  const attributions = predictions[0].explain();
  const magnitudes = attributions.map(({ weight }) => Math.abs(weight));
  expect(magnitudes).toEqual(magnitudes.toSorted((a, b) => b - a));
  const words = attributions
    .filter(({ kind }) => ["definition", "substring", "kin"].includes(kind))
    .map(({ text }) => text);
  expect(words).toEqual([...new Set(words)]);
  expect(words).not.toContain("");
  expect(magnitudes.reduce((sum, magnitude) => sum + magnitude)).toBeLessThanOrEqual(1.0001);
});

it("fits general weights to one table, and then rejects another", async () => {
  const fitted = await saveAndLoadModel(model, (from) =>
    trainEvidence(toy.set, { maxSteps: 3 }, { fit: true, from }),
  );
  const bindFitted = await saveAndLoadModel(fitted, loadModel);
  expect(await toy.scoreEncoder(bindFitted(toy.set.lexicon))).toBeGreaterThan(0.9);
  expect(fitted.targets).toEqual(expect.arrayContaining(model.targets));
  expect(() => bindFitted(createToyLanguage({ seed: 2 }).set.lexicon)).toThrow(/another table/);
});

const openFormat1Model = () =>
  ModelFolder.open(fileURLToPath(new URL("../../test/released/refined/model", import.meta.url)));

it("continues training from a format 1 model", async () => {
  const continued = await trainEvidence(toy.set, { maxSteps: 10 }, { from: await openFormat1Model() });
  expect(
    await toy.scoreEncoder((await saveAndLoadModel(continued, loadModel))(toy.set.lexicon)),
  ).toBeGreaterThan(0.9);
});

it("starts from the weights in a checkpoint of the format 1 network", async () => {
  using directory = mkdtempDisposableSync(join(tmpdir(), "xinci-"));
  const stored = await openFormat1Model();
  const storedWeights = await stored.weights("evidence");
  const metadata = { format: "1", standing: JSON.stringify({ step: 5, epochsSinceBest: 0 }) };
  writeFileSync(join(directory.path, "evidence.safetensors"), encodeSafetensors(storedWeights, metadata));
  const { networks } = await trainEvidence(
    toy.set,
    { maxSteps: 1, checkpoints: directory.path },
    { settings: stored.manifest.settings },
  );
  // One Adam step changes a weight by at most the learning rate.
  for (const [name, { data }] of storedWeights)
    expect([...networks.evidence.weights.get(name).data]).toEqual(
      Array.from(data, (value) => expect.closeTo(value, 2)),
    );
});
