import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { encodeSafetensors } from "@xinci/io";
import { exportOnnx } from "@xinci/core/onnx";
import { writeTinyBert } from "@xinci/bert";
import { VectorTable } from "@xinci/vectors";
import * as fc from "fast-check";
import { afterAll, describe, expect, it } from "vitest";
import { getBigramName } from "../tables/features/bigrams.ts";
import {
  fastTextEncoder,
  laserEncoder,
  loadBert,
  onnxEncoder,
  sbertWkEncoder,
  sent2vecEncoder,
} from "./index.ts";
import { createBpeSplitter } from "./laser/bpe.ts";

const root = mkdtempSync(join(tmpdir(), "sentences-"));
afterAll(() => rmSync(root, { recursive: true }));
const readFixture = (name) =>
  JSON.parse(readFileSync(new URL(`../../test/${name}.json`, import.meta.url), "utf8"));

function expectClose(vectors, expected) {
  expect(vectors.map((vector) => [...vector])).toEqual(
    expected.map((row) => row.map((value) => expect.closeTo(value, 3))),
  );
}

describe("SBERT-WK", async () => {
  const directory = join(root, "wk");
  await writeTinyBert(directory, { texts: ["哲学研究的是基础问题。"], width: 16, layers: 6 });

  it("agrees with QR decomposition on Python's states", async () => {
    // The output of tools/peers/bert_reference.py --wk for this checkpoint.
    const reference = readFixture("sbert-wk");
    const encoder = await sbertWkEncoder(await loadBert(directory), { precision: "float32" });
    expectClose(
      await encoder.encode(reference.map(({ text }) => text)),
      reference.map(({ wk }) => wk),
    );
  });

  it("needs two layers", async () => {
    const [vector] = await (await sbertWkEncoder(await loadBert(directory, { layers: 2 }))).encode([""]);
    expect(vector.every(Number.isFinite)).toBe(true);
    await expect(sbertWkEncoder(await loadBert(directory, { layers: 1 }))).rejects.toThrow("at least 2");
  });
});

describe("bags of words", () => {
  const table = VectorTable.from(
    ["哲学", "问题", getBigramName("哲学", "问题")],
    Float32Array.of(3, 4, 0, -2, 3, 1),
    2,
  );

  it.each([
    ["fastText cls", fastTextEncoder(table, "cls"), [0.3, -0.1]],
    ["fastText max", fastTextEncoder(table, "max"), [3, 4]],
    ["fastText mean", fastTextEncoder(table, "mean"), [1.5, 1]],
    ["sent2vec", sent2vecEncoder(table), [2, 1]],
  ])("%s gives the worked example, and zeros without a known word", async (_, encoder, expected) => {
    expectClose(await encoder.encode(["哲学的问题。", "苹果", ""]), [expected, [0, 0], [0, 0]]);
  });
});

it("pools a pretrained ONNX model's token states, without the padding", async () => {
  const directory = join(root, "onnx");
  await writeTinyBert(directory, { texts: ["ab"] });
  const paddedSpec = { type: "int", shape: ["batch", "length"] };
  const network = {
    inputs: { input_ids: paddedSpec, attention_mask: paddedSpec },
    forward: (ops, { input_ids }) =>
      ops.gather(ops.constant({ shape: [9, 1], data: Float32Array.from(Array(9).keys()) }), input_ids),
  };
  mkdirSync(join(directory, "onnx"));
  writeFileSync(join(directory, "onnx", "model.onnx"), exportOnnx(network, new Map()));
  // [CLS] is 2, [SEP] 3, a 5 and b 6.
  expectClose(await (await onnxEncoder(directory)).encode(["a b", "a"]), [[16 / 4], [10 / 3]]);
  expectClose(await (await onnxEncoder(directory, { pooling: "cls" })).encode(["a b"]), [[2]]);
  await expect(onnxEncoder(directory, { file: "vocab.txt" })).rejects.toThrow(
    "vocab.txt is not an ONNX model",
  );
});

describe("LASER", () => {
  // The output of tools/peers/bert_laser.py for the ids 4 5 6 7 2, 3 2 and 2.
  const reference = readFixture("laser");
  function writeLaserDirectory(changes = {}) {
    const directory = mkdtempSync(join(root, "laser-"));
    const weights = Object.entries(reference.weights).map(([name, { shape, data }]) => [
      name,
      { shape, data: Float32Array.from(data) },
    ]);
    const files = {
      "model.safetensors": encodeSafetensors(new Map(weights)),
      "dictionary.json": JSON.stringify({
        "<pad>": 1,
        "</s>": 2,
        "<unk>": 3,
        哲学: 4,
        "问@@": 5,
        题: 6,
        ab: 7,
      }),
      "93langs.fcodes": "哲 学</w> 9\r\na b</w> 8\r\n问 题</w> 7\r\n",
      "93langs.fvocab": "哲学 9\nab 8\n",
      ...changes,
    };
    for (const [name, content] of Object.entries(files)) writeFileSync(join(directory, name), content);
    return directory;
  }

  it("agrees with PyTorch's stacked BiLSTM", async () => {
    expectClose(
      await (await laserEncoder(writeLaserDirectory())).encode(["哲学问题 AB", "山", ""]),
      reference.vectors,
    );
  });

  it("names the missing or invalid file", async () => {
    await expect(laserEncoder(root)).rejects.toThrow("lacks model.safetensors, dictionary.json");
    await expect(laserEncoder(writeLaserDirectory({ "93langs.fcodes": "a b 1\na b\n" }))).rejects.toThrow(
      "fcodes, line 2",
    );
    await expect(
      laserEncoder(writeLaserDirectory({ "model.safetensors": encodeSafetensors(new Map()) })),
    ).rejects.toThrow("embed_tokens.weight is missing");
  });

  it("merges byte pairs in the codes' order", () => {
    const split = createBpeSplitter(
      [
        ["b", "c"],
        ["a", "b"],
        ["bc", "d</w>"],
        ["a", "a"],
      ],
      () => true,
    );
    expect(["abcd", "abd", "aaab"].map(split)).toEqual([
      ["a@@", "bcd"],
      ["ab@@", "d"],
      ["aa@@", "a@@", "b"],
    ]);
  });

  it("splits any word into subwords that concatenate to it", async () => {
    const subword = fc.stringMatching(/^[ab]{1,2}$/);
    const codes = fc.array(
      fc.tuple(
        subword,
        fc.tuple(subword, fc.constantFrom("", "</w>")).map((fields) => fields.join("")),
      ),
    );
    const checkRoundTrip = (merges, word) => {
      const subwords = createBpeSplitter(merges, ({ length }) => length % 2 === 0)(word);
      expect(subwords.join(" ").replaceAll("@@ ", "")).toBe(word);
    };
    await fc.assert(fc.property(codes, fc.stringMatching(/^[ab]{1,12}$/), checkRoundTrip), { seed: 1 });
  });
});
