import { existsSync, readdirSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { openOnnx } from "@xinci/core";
import { exportOnnx } from "@xinci/core/onnx";
import { describe, expect, it } from "vitest";
import {
  countTokens,
  createByteLevelBpe,
  createDirectory,
  createIntegerTensor,
  createTensor,
  createTokenize,
  createWordPiece,
  encodeTensors,
  readJsonFile,
  readRows,
  writeFiles,
} from "../test/models.ts";
import { describeModel, extendModel, isModelSource, readModelTable } from "./index.ts";

const INPUT = "model.embed_tokens.weight";
const GLOSSARY = [{ word: "内卷", definitions: ["过度竞争。"], aliases: ["Involution"] }];
const TOKENIZER = createWordPiece();
const TOKEN_COUNT = countTokens(TOKENIZER);
const SUBWORD_IDS = createTokenize(TOKENIZER)("内卷");

function writeModel(files = {}) {
  return writeFiles({
    "config.json": { model_type: "llama", vocab_size: TOKEN_COUNT },
    "tokenizer.json": TOKENIZER,
    "model.safetensors": [createTensor(INPUT, [TOKEN_COUNT, 4])],
    ...files,
  });
}

async function extend(
  source,
  { glossary = GLOSSARY, outputDirectory = join(createDirectory(), "output"), ...options } = {},
) {
  const warnings = [];
  const result = await extendModel(glossary, {
    source,
    outputDirectory,
    onWarning: (message) => warnings.push(message),
    ...options,
  });
  return { ...result, output: outputDirectory, warnings };
}

function expectSubwordMean(actual, rows, digits = 5) {
  const [first, second] = SUBWORD_IDS.map((id) => rows[id]);
  expect(actual).toEqual(first.map((value, index) => expect.closeTo((value + second[index]) / 2, digits)));
}

describe("the weights", () => {
  it.each([
    ["F32", 5],
    ["F16", 2],
    ["BF16", 1.5],
  ])("keep their %s values, and gain a row for each word and alias", async (dtype, digits) => {
    const source = writeModel({
      "model.safetensors": [createTensor(INPUT, [TOKEN_COUNT, 4], dtype), createTensor("norm", [4])],
    });
    const { output, added, warnings } = await extend(source);
    const [before, after] = [source, output].map((directory) => readRows(directory, INPUT));
    expect(added).toEqual(["内卷", "Involution"]);
    expect(after.slice(0, -2)).toEqual(before);
    expectSubwordMean(after[TOKEN_COUNT], before, digits);
    expect(readRows(output, "norm")).toEqual(readRows(source, "norm"));
    expect(await describeModel(output)).toMatchObject({
      dtype,
      tokenCount: TOKEN_COUNT + 2,
      rowCount: TOKEN_COUNT + 2,
    });
    expect(warnings).toEqual([expect.stringContaining("the mean of its subwords")]);
  });

  it.each([1, 5])("use %i rows of padding before they grow", async (padding) => {
    const rowCount = TOKEN_COUNT + padding;
    const source = writeModel({
      "config.json": { text_config: { vocab_size: rowCount } },
      "model.safetensors": [createTensor(INPUT, [rowCount, 4])],
    });
    const { output } = await extend(source);
    const [before, after] = [source, output].map((directory) => readRows(directory, INPUT));
    expect(after.toSpliced(TOKEN_COUNT, 2)).toEqual(before.toSpliced(TOKEN_COUNT, 2));
    expectSubwordMean(after[TOKEN_COUNT], before);
    expect(readJsonFile(output, "config.json").text_config.vocab_size).toBe(
      TOKEN_COUNT + Math.max(padding, 2),
    );
  });

  it("are extended in every shard, with an untied output layer and its biases", async () => {
    const shards = {
      "a.safetensors": [
        createTensor(INPUT, [TOKEN_COUNT, 4]),
        createTensor("shared.weight", [TOKEN_COUNT, 4], "F32", INPUT),
      ],
      "b.safetensors": [createTensor("model.layers.0.weight", [4, 4])],
      "c.safetensors": [
        createTensor("lm_head.weight", [TOKEN_COUNT, 4]),
        createTensor("lm_head.bias", [TOKEN_COUNT]),
        createTensor("final_logits_bias", [1, TOKEN_COUNT]),
      ],
    };
    const weight_map = Object.fromEntries(
      Object.entries(shards).flatMap(([file, tensors]) => tensors.map(({ name }) => [name, file])),
    );
    const source = writeModel({
      ...shards,
      "model.safetensors": undefined,
      "model.safetensors.index.json": { metadata: { total_size: 1000 }, weight_map },
    });
    const { output } = await extend(source);

    expect(readRows(output, "shared.weight", "a.safetensors")).toEqual(
      readRows(output, INPUT, "a.safetensors"),
    );
    expect(readFileSync(join(output, "b.safetensors"))).toEqual(readFileSync(join(source, "b.safetensors")));
    expectSubwordMean(
      readRows(output, "lm_head.weight", "c.safetensors")[TOKEN_COUNT],
      readRows(source, "lm_head.weight", "c.safetensors"),
    );
    for (const name of ["lm_head.bias", "final_logits_bias"]) {
      const [before, after] = [source, output].map((directory) =>
        readRows(directory, name, "c.safetensors").flat(),
      );
      expect(after.slice(0, -1)).toEqual([...before, Math.min(...SUBWORD_IDS.map((id) => before[id]))]);
    }
    expect(readJsonFile(output, "model.safetensors.index.json")).toEqual({
      metadata: { total_size: 1000 + 2 * 4 * (3 * 4 + 2) },
      weight_map,
    });
    expect(await describeModel(output)).toMatchObject({ shardCount: 3, outputLayer: "untied" });
  });

  it("of a quantised model2vec model gain rows, token weights and mapping entries", async () => {
    const source = writeModel({
      "config.json": { model_type: "model2vec", vocabulary_quantization: 2 },
      "model.safetensors": [
        createIntegerTensor(
          "mapping",
          [TOKEN_COUNT],
          "I64",
          BigInt64Array.from({ length: TOKEN_COUNT }, (_, id) => BigInt(id % 2)),
        ),
        createTensor("weights", [TOKEN_COUNT], "F64"),
        createIntegerTensor("embeddings", [2, 2], "I8", Int8Array.of(10, -100, 20, 50)),
      ],
    });
    const { output } = await extend(source, { glossary: [{ word: "内卷", definitions: ["竞争"] }] });
    const weights = readRows(output, "weights").flat();
    expect(readRows(output, "embeddings")).toEqual([
      [10, -100],
      [20, 50],
      [15, -25],
    ]);
    expect(readRows(output, "mapping").slice(TOKEN_COUNT)).toEqual([[2]]);
    expect(weights.slice(TOKEN_COUNT)).toEqual([Math.max(...SUBWORD_IDS.map((id) => weights[id]))]);
    expect(readJsonFile(output, "config.json").vocabulary_quantization).toBe(3);
  });
});

describe("the other files", () => {
  it("are copied, updated or omitted with a warning", async () => {
    const source = writeModel({
      "config.json": `\ufeff{"vocab_size": ${TOKEN_COUNT}, "rope_theta": 10000.0, "limit": 1000000000000000019884624838656}`,
      "tokenizer_config.json": { added_tokens_decoder: {} },
      "added_tokens.json": {},
      "modules.json": [{ path: "" }, { path: "2_Dense" }],
      "2_Dense/pytorch_model.bin": "dense",
      "README.md": "card",
      ".git/HEAD": "ref",
      "pytorch_model.bin": "old",
      "onnx/model.onnx": "invalid",
      "onnx/tokenizer.json": TOKENIZER,
    });
    const { output, omittedFiles, warnings } = await extend(source);
    expect(omittedFiles.toSorted()).toEqual(["onnx/model.onnx", "onnx/tokenizer.json", "pytorch_model.bin"]);
    expect(warnings.at(-1)).toContain("pytorch_model.bin");
    expect(readdirSync(output).sort()).toEqual([
      "2_Dense",
      "README.md",
      "added_tokens.json",
      "config.json",
      "model.safetensors",
      "modules.json",
      "tokenizer.json",
      "tokenizer_config.json",
      "xinci.json",
    ]);
    expect(readFileSync(join(output, "2_Dense/pytorch_model.bin"), "utf8")).toBe("dense");
    expect(readFileSync(join(output, "config.json"), "utf8").match(/[\d.]+/g)).toEqual([
      `${TOKEN_COUNT + 2}`,
      "10000.0",
      "1000000000000000019884624838656",
    ]);
    expect(readJsonFile(output, "added_tokens.json")).toEqual({
      内卷: TOKEN_COUNT,
      Involution: TOKEN_COUNT + 1,
    });
    expect(readJsonFile(output, "tokenizer_config.json").added_tokens_decoder[TOKEN_COUNT]).toMatchObject({
      content: "内卷",
      special: false,
    });
  });

  it("include an ONNX export, unless it has an output layer", async () => {
    const source = writeModel();
    const matrix = { shape: [TOKEN_COUNT, 4], data: Float32Array.from(readRows(source, INPUT).flat()) };
    const exportModel = (hasOutputLayer) => {
      const forward = (ops, { ids }) => {
        const embeddings = ops.constant(matrix);
        return hasOutputLayer
          ? ops.rowProducts(ops.gather(embeddings, ids), embeddings)
          : ops.gather(embeddings, ids);
      };
      return exportOnnx({ inputs: { ids: { type: "int", shape: ["length"] } }, forward }, new Map());
    };
    writeFiles(
      { "onnx/model.onnx": exportModel(false), "onnx/model_quantized.onnx": exportModel(true) },
      source,
    );
    const { output, omittedFiles } = await extend(source);
    const predict = await openOnnx(readFileSync(join(output, "onnx/model.onnx")));
    const { data } = await predict({ ids: { shape: [2], data: Int32Array.of(1, TOKEN_COUNT + 1) } });
    const rows = readRows(output, INPUT);
    expect([...data]).toEqual([...rows[1], ...rows[TOKEN_COUNT + 1]]);
    expect(omittedFiles).toEqual(["onnx/model_quantized.onnx"]);
  });
});

it("keeps terms that are one token already, and shares a token between spellings that normalize alike", async () => {
  const glossary = ["国", "pod", "Pod", "龘"].map((word) => ({ word, definitions: ["靐。"] }));
  const { added, kept, warnings } = await extend(writeModel(), { glossary });
  expect({ added, kept }).toEqual({ added: ["Pod", "龘"], kept: ["国", "pod"] });
  expect(warnings.at(-1)).toMatch(/mean of the embedding matrix.*: 龘$/);
});

describe("the output directory", () => {
  it("is replaced by a rerun, but not once it has been modified", async () => {
    const { output: outputDirectory } = await extend(writeModel({ "old.txt": "" }));
    const { added } = await extend(writeModel(), {
      outputDirectory,
      glossary: [{ word: "国烟", definitions: ["烟"] }],
    });
    expect([added, existsSync(join(outputDirectory, "old.txt"))]).toEqual([["国烟"], false]);
    utimesSync(join(outputDirectory, "model.safetensors"), new Date(), new Date(Date.now() + 60_000));
    await expect(extend(writeModel(), { outputDirectory })).rejects.toMatchObject({
      code: "OUTPUT_NOT_EMPTY",
    });
  });

  it("loses only its model files with `force`", async () => {
    const outputDirectory = writeFiles({ "notes.txt": "", "pytorch_model.bin": "" });
    await extend(writeModel(), { outputDirectory, force: true });
    expect(readdirSync(outputDirectory).sort()).toEqual([
      "config.json",
      "model.safetensors",
      "notes.txt",
      "tokenizer.json",
      "xinci.json",
    ]);
  });

  it("cannot overlap the source, even through a link", async () => {
    const source = writeModel();
    const link = join(createDirectory(), "link");
    symlinkSync(source, link);
    for (const outputDirectory of [link, join(source, "extended")]) {
      await expect(extend(source, { outputDirectory, force: true })).rejects.toMatchObject({
        code: "OUTPUT_IS_SOURCE",
      });
    }
  });
});

it.each([
  [{ "model.safetensors": undefined, "pytorch_model.bin": "" }, /neither model.safetensors nor/],
  [
    {
      "model.safetensors": undefined,
      "model.safetensors.index.json": { weight_map: { a: "../a.safetensors" } },
    },
    /has no \.\.\/a.safetensors/,
  ],
  [
    { "model.safetensors": encodeTensors([createTensor(INPUT, [TOKEN_COUNT, 4])]).subarray(0, -1) },
    /needs \d+ bytes/,
  ],
  [
    { "model.safetensors": [createTensor("conv.weight", [4, 4])] },
    /no tensor is named like a token embedding/,
  ],
  [{ "model.safetensors": [createTensor(INPUT, [3, 4])] }, /has \d+ tokens, but .* has 3 rows/],
  [
    {
      "model.safetensors": [createIntegerTensor(INPUT, [TOKEN_COUNT, 1], "U8", new Uint8Array(TOKEN_COUNT))],
    },
    /quantised \(U8\)/,
  ],
  [
    { "model.safetensors": [createTensor(INPUT, [TOKEN_COUNT, 4]), createTensor("gate", [4, TOKEN_COUNT])] },
    /gate of shape .* depends on the vocabulary/,
  ],
  [{ "tokenizer.json": undefined, "spiece.model": "" }, /neither tokenizer.json nor vocab.txt/],
  [{ "tokenizer.json": { ...TOKENIZER, model: {} } }, /"model.vocab" is invalid/],
  [
    { "tokenizer.json": { ...TOKENIZER, model: { ...TOKENIZER.model, vocab: { "[UNK]": 0, 内: 2 } } } },
    /ids have gaps/,
  ],
])("rejects an unsupported model and writes nothing: case %#", async (files, message) => {
  const parent = createDirectory();
  await expect(extend(writeModel(files), { outputDirectory: join(parent, "output") })).rejects.toThrow(
    message,
  );
  expect(readdirSync(parent)).toEqual([]);
});

it("reads a model's complete words as a table", async () => {
  const source = writeModel({
    "tokenizer.json": createByteLevelBpe(),
    "model.safetensors": [createTensor(INPUT, [258, 4])],
  });
  const table = await readModelTable(join(source, "model.safetensors"));
  // The 94 printable ASCII characters, and the one merge.
  expect(table.size).toBe(95);
  expect([...table.get("od")]).toEqual(readRows(source, INPUT)[256]);
  expect((await readModelTable(writeModel(), { limit: 2 })).words).toEqual(["我", "们"]);
});

it("distinguishes models from tables", () => {
  const source = writeModel({ "table.safetensors": "" });
  const models = [source, join(source, "model.safetensors"), "owner/name"];
  const tables = [join(source, "table.safetensors"), "data/missing.vec", "missing", "src/missing", "./a/b"];
  expect([...models, ...tables].filter(isModelSource)).toEqual(models);
});
