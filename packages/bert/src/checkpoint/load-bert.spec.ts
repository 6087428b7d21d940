import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unstackRows } from "@xinci/core";
import { decodeSafetensors, encodeSafetensors } from "@xinci/io";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { useScratchDirectories } from "../../test/scratch.ts";
import { openBertStates, openPooledBert } from "../sentence-encoder.ts";
import { loadBert } from "./load-bert.ts";
import { writeTinyBert } from "./tiny-bert.ts";

// The output of tools/peers/bert_reference.py for the checkpoint below.
const reference = JSON.parse(readFileSync(new URL("../../test/transformers.json", import.meta.url), "utf8"));
const texts = reference.map(({ text }) => text);
const createDirectory = useScratchDirectories();

async function writeCheckpoint(edits = {}) {
  const directory = createDirectory();
  await writeTinyBert(directory, { texts: ["哲学研究的是基础问题。𠮷，ab1"], width: 8 });
  for (const [file, edit] of Object.entries(edits))
    writeFileSync(join(directory, file), edit(readFileSync(join(directory, file))));
  return directory;
}
const editJson = (changes) => (bytes) => JSON.stringify({ ...JSON.parse(bytes), ...changes });
const computeCosine = (a, b) =>
  a.reduce((sum, value, index) => sum + value * b[index], 0) / Math.hypot(...a) / Math.hypot(...b);
const expectClose = (actual, expected) => {
  expect(actual.length).toBe(expected.length);
  expected.forEach((value, index) => expect(actual[index]).toBeCloseTo(value, 4));
};

describe("a checkpoint", async () => {
  const bert = await loadBert(await writeCheckpoint());

  it("gives the token ids of Python's transformers", () => {
    expect(texts.map((text) => bert.tokenizer.encode(text))).toEqual(reference.map(({ ids }) => ids));
  });

  it("gives the hidden states of transformers, regardless of padding", async () => {
    const selectLastLayer = (states) =>
      Float32Array.from(unstackRows(states).flatMap((layers) => [...layers.subarray(-8)]));
    const states = await (
      await openBertStates(bert, selectLastLayer, { precision: "float32" })
    ).encode(texts);
    reference.forEach((expected, index) => expectClose(states[index], expected.states.flat()));
  });

  it.each([
    ["cls", (column) => column[0]],
    ["max", (column) => Math.max(...column)],
    ["mean", (column) => column.reduce((sum, value) => sum + value) / column.length],
  ])("pools the states by %s, in float32 and int8", async (pooling, poolColumn) => {
    const float32Vectors = await (
      await openPooledBert(bert, pooling, { precision: "float32" })
    ).encode(texts);
    const int8Vectors = await (await openPooledBert(bert, pooling)).encode(texts);
    reference.forEach(({ states }, index) => {
      expectClose(
        float32Vectors[index],
        states[0].map((_, column) => poolColumn(states.map((state) => state[column]))),
      );
      expect(computeCosine(float32Vectors[index], int8Vectors[index])).toBeGreaterThan(0.99);
    });
  });

  it("truncates a text to maxPositions", async () => {
    const encoder = await openPooledBert(bert, "mean", { maxTokens: 500 });
    const [long, truncated] = await encoder.encode(["问".repeat(126) + "题".repeat(900), "问".repeat(126)]);
    expect(long).toEqual(truncated);
  });

  it("tokenises any text into its vocabulary", async () => {
    const checkIds = (text) => {
      expect(bert.tokenizer.encode(text).filter((id) => !(id < bert.config.vocabularySize))).toEqual([]);
    };
    await fc.assert(
      fc.property(
        fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("constructor", "__proto__")),
        checkIds,
      ),
      { seed: 1 },
    );
  });

  it("hasKnownToken ignores unknown tokens and punctuation", () => {
    expect(["龘问", "龘。", "😀", ""].map((text) => bert.tokenizer.hasKnownToken(text))).toEqual([
      true,
      false,
      false,
      false,
    ]);
  });

  it("loads only the first layers", async () => {
    const { config, weights } = await loadBert(await writeCheckpoint(), { layers: 1 });
    expect(config.layerCount).toBe(1);
    expect([...weights.keys()]).toEqual([...bert.weights.keys()].filter((name) => !name.includes("layer.1")));
  });

  it("accepts legacy tensor names, byte-order marks and CRLF", async () => {
    const getLegacyName = (name) =>
      `bert.${name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")}`;
    const other = await loadBert(
      await writeCheckpoint({
        "model.safetensors": (bytes) =>
          encodeSafetensors(
            new Map(
              [...decodeSafetensors(bytes, "").weights].map(([name, array]) => [getLegacyName(name), array]),
            ),
          ),
        "vocab.txt": (bytes) => `\ufeff${bytes.toString().replaceAll("\n", "\r\n")}`,
        "config.json": (bytes) => `\ufeff${bytes}`,
      }),
    );
    expect(other.weights).toEqual(bert.weights);
    expect(other.tokenizer.files).toEqual(bert.tokenizer.files);
  });

  it("is uncased without tokenizer_config.json", async () => {
    const directory = await writeCheckpoint();
    rmSync(join(directory, "tokenizer_config.json"));
    expect((await loadBert(directory)).tokenizer.tokenize("AB")).toEqual(bert.tokenizer.tokenize("ab"));
    expect(bert.tokenizer.hasKnownToken("AB")).toBe(false);
  });
});

it.each([
  [{ "config.json": editJson({ model_type: "gpt2" }) }, /config.json.*"model_type".*only bert/],
  [{ "config.json": editJson({ num_attention_heads: 3 }) }, /does not divide/],
  [{ "config.json": editJson({ num_hidden_layers: 3 }) }, /for encoder.layer.2.* found no such tensor/],
  [{ "config.json": editJson({ intermediate_size: 4 }) }, /shape \[8,4\] for .* found \[8,16\]/],
  [{ "config.json": (bytes) => bytes.subarray(0, 20) }, /config.json is not valid JSON/],
  [{ "vocab.txt": (bytes) => `${bytes}龘\n` }, /the tokenizer has \d+ tokens/],
  [{ "vocab.txt": (bytes) => bytes.toString().replace("[MASK]", "x") }, /lacks \[MASK\]/],
  [{ "model.safetensors": (bytes) => bytes.subarray(0, -4) }, /model.safetensors.*needs \d+ bytes/],
  [{ "model.safetensors": () => "version https://git-lfs.github.com/spec/v1" }, /Git LFS pointer/],
])("rejects an invalid checkpoint: %# %s", async (edits, message) => {
  await expect(loadBert(await writeCheckpoint(edits))).rejects.toThrow(message);
});
