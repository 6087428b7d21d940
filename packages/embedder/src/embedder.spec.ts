import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ModelFolder, Random } from "@xinci/core";
import { MAX_FREQUENT_WORDS } from "@xinci/lexicon";
import { getMethod } from "@xinci/method";
import { LARGE_MODEL_PATH, MODEL_PATH, TABLE_PATH } from "@xinci/model-zh";
import { dot, norm, readTable, VectorTable } from "@xinci/vectors";
import { afterAll, describe, expect, it, vi } from "vitest";
import { Embedder, similarInTable, writeTable } from "./index.ts";

const table = await readTable(TABLE_PATH, { limit: 20_000 });
const embedder = await Embedder.load({ vectors: table });
const directory = mkdtempDisposableSync(join(tmpdir(), "xinci-embedder-"));
afterAll(() => directory.remove());

const createEntry = (word: string, ...definitions: string[]) => ({ word, definitions });
const DRUG = createEntry("司美格鲁肽", "一种治疗糖尿病的注射药物，能降低血糖。");
const TAXI = createEntry("网约车", "通过手机软件预约的出租汽车，由司机接送乘客。");
const KNOWN = [createEntry("咖啡", "一种味道苦的提神饮料。"), createEntry("铁路", "供火车行驶的交通线路。")];

const computeCosine = (a, b) => dot(a, b) / norm(a) / norm(b);
const embedFirstEntry = async (glossary, instance = embedder) =>
  (await instance.embed(glossary)).vectors[0].vector;

function createTable(words: readonly string[], getVector = (word: string, _row: number) => table.get(word)) {
  const { length } = getVector(words[0], 0);
  const values = new Float32Array(words.length * length);
  words.forEach((word, row) => values.set(getVector(word, row), row * length));
  return VectorTable.from(words, values, length);
}

async function writeAndRead(source, name = "out.xv") {
  await writeTable(join(directory.path, name), source);
  return readTable(join(directory.path, name));
}

it("passes the backbone and the progress callback to the method of the large model", async () => {
  const modelDirectory = await ModelFolder.open(MODEL_PATH);
  using openModel = vi.spyOn(ModelFolder, "open").mockResolvedValue(modelDirectory);
  using loadModel = vi.spyOn(await getMethod("evidence"), "load");
  const onModelProgress = () => {};
  await Embedder.load({ vectors: table, model: "large", backbone: "local-bert", onModelProgress });
  expect(openModel).toHaveBeenCalledWith(LARGE_MODEL_PATH);
  expect(loadModel.mock.calls[0][1]).toEqual({ backbone: "local-bert", onProgress: onModelProgress });
});

describe("embed", () => {
  it("infers a vector near related words, with the median norm of the table's rare words", async () => {
    const vector = await embedFirstEntry([DRUG]);
    expect(computeCosine(vector, table.get("药物"))).toBeGreaterThan(
      computeCosine(vector, table.get("汽车")) + 0.2,
    );
    expect(norm(vector)).toBeCloseTo(table.norms.slice(-4000).sort()[2000], 4);
  });

  it("uses the vector of a glossary term that occurs in the definition", async () => {
    const brand = createEntry("诺和泰", "即司美格鲁肽。");
    const computeCosineToDrug = async (glossary) =>
      computeCosine(await embedFirstEntry(glossary), table.get("药物"));
    expect(await computeCosineToDrug([brand, DRUG])).toBeGreaterThan(
      (await computeCosineToDrug([brand])) + 0.1,
    );
  });

  it("gives both scripts the same vector, in a table of either, and keeps the spelling", async () => {
    const traditional = createEntry("網約車", "通過手機軟件預約的出租汽車，由司機接送乘客。");
    const expected = await embedFirstEntry([TAXI]);
    expect((await embedder.embed([traditional])).vectors).toMatchObject([
      { word: "網約車", vector: expected },
    ]);
    const traditionalWords = table.words.map((word) =>
      word.replace(/[车机过软预]/g, (character) => "車機過軟預"["车机过软预".indexOf(character)]),
    );
    const other = await Embedder.load({ vectors: createTable(traditionalWords, (_, row) => table.row(row)) });
    expect(await embedFirstEntry([TAXI], other)).toEqual(expected);
  });

  it("gives a shuffled table's words the same vectors as in the sorted table, with a warning", async () => {
    const onWarning = vi.fn<(...args: never[]) => void>();
    const other = await Embedder.load({
      vectors: createTable(new Random("order").shuffle(table.words)),
      onWarning,
    });
    expect(
      computeCosine(await embedFirstEntry([TAXI], other), await embedFirstEntry([TAXI])),
    ).toBeGreaterThan(0.99);
    expect(onWarning).toHaveBeenCalledWith(expect.stringContaining("not sorted by frequency"));
  });

  it("skips a word without evidence", async () => {
    const { vectors, skipped } = await embedder.embed([
      createEntry("xyzzy", "qwrtp, 12。"),
      TAXI,
      createEntry("𩽾𩾌"),
    ]);
    expect([vectors.map(({ word }) => word), skipped]).toEqual([["网约车"], ["xyzzy", "𩽾𩾌"]]);
  });

  it("gives each glossary of a batch the vectors that it gets separately", async () => {
    const glossaries = [[createEntry("诺和泰", "即司美格鲁肽。")], [DRUG], [TAXI]];
    for (const [index, { vectors }] of (await embedder.embedEach(glossaries)).entries())
      expect(computeCosine(vectors[0].vector, await embedFirstEntry(glossaries[index]))).toBeCloseTo(1, 5);
  });
});

describe("extend", () => {
  it("appends new words, keeps known words, and copies the row of a word that the table has in the other script", async () => {
    const {
      table: source,
      added,
      kept,
    } = await embedder.extend([TAXI, KNOWN[0], createEntry("鐵路", "别的意思")]);
    const result = await writeAndRead(source);
    expect([added, kept]).toEqual([["网约车", "鐵路"], ["咖啡"]]);
    expect(result.words).toEqual([...table.words, ...added]);
    expect([result.get("咖啡"), result.get("鐵路")]).toEqual([table.get("咖啡"), table.get("铁路")]);
  });

  it("recognises a term whose space a word2vec format replaced with an underscore", async () => {
    const term = createEntry("Open RAN架构", "无线通信网络的开放标准。");
    const words = [...table.words.slice(0, -1), "Open_RAN架构"];
    const values = Float32Array.from(table.words.flatMap((word) => [...table.get(word)]));
    const reloadedEmbedder = await Embedder.load({
      vectors: VectorTable.from(words, values, table.dimension),
    });
    expect(await reloadedEmbedder.extend([term])).toMatchObject({ added: [], kept: [term.word] });
    const { table: source, replaced } = await reloadedEmbedder.extend([term], { replaceBeyond: 10 });
    expect([replaced, (await writeAndRead(source)).words]).toEqual([[term.word], words]);
  });

  it("replaces, in place, only the words that are rarer than the given rank", async () => {
    const [common, rare] = KNOWN.map(({ word }) => word).sort((a, b) => table.indexOf(a) - table.indexOf(b));
    const before = table.get(rare).slice();
    const { table: source, replaced } = await embedder.extend(KNOWN, {
      replaceBeyond: table.indexOf(common) + 1,
    });
    const result = await writeAndRead(source);
    expect([replaced, result.words, result.get(common)]).toEqual([[rare], table.words, table.get(common)]);
    expect(result.get(rare)).not.toEqual(before);
    expect(table.get(rare)).toEqual(before);
  });
});

describe("aliases", () => {
  const glossary = [
    { ...TAXI, aliases: ["Ride Hailing", "铁路", "专车服务"] },
    { ...DRUG, aliases: ["专车服务", "网约车"] },
    { ...KNOWN[0], aliases: ["kafei"] },
  ];

  it("follow their term in embed, whatever the entry order, unless they are another entry's word", async () => {
    for (const entries of [glossary, glossary.toReversed()]) {
      const { vectors, table: source } = await embedder.embed(entries);
      const result = await writeAndRead(source);
      expect(Object.fromEntries(vectors.map(({ word, aliases }) => [word, aliases]))).toEqual({
        网约车: ["Ride Hailing", "铁路"],
        司美格鲁肽: ["专车服务"],
        咖啡: ["kafei"],
      });
      expect(result.size).toBe(7);
      expect([result.get("Ride Hailing"), result.get("专车服务")]).toEqual([
        result.get("网约车"),
        result.get(DRUG.word),
      ]);
    }
  });

  it("get a known term's existing row in extend, and keep their own row if they have one", async () => {
    const { table: source, added, kept } = await embedder.extend(glossary);
    const result = await writeAndRead(source);
    expect([added, kept]).toEqual([
      ["网约车", "Ride Hailing", "专车服务", DRUG.word, "kafei"],
      ["铁路", "咖啡"],
    ]);
    expect(["Ride Hailing", "kafei", "铁路"].map((word) => result.get(word))).toEqual([
      result.get("网约车"),
      table.get("咖啡"),
      table.get("铁路"),
    ]);
  });

  it("are evidence for other terms in extend as in embed, also if the table has their term", async () => {
    const entries = [createEntry("拿铁杯", "装kafei的容器。"), ...glossary];
    const [{ vector }] = (await embedder.extend(entries)).vectors;
    expect(computeCosine(vector, await embedFirstEntry(entries))).toBeCloseTo(1, 6);
    expect(computeCosine(vector, await embedFirstEntry(entries.slice(0, -1)))).toBeLessThan(0.999);
  });

  it("name their term in similar", async () => {
    expect(await embedder.similar("ride_hailing", { glossary })).toEqual(
      await embedder.similar("网约车", { glossary }),
    );
  });
});

it.each([
  ["pod", "Pod"],
  ["POd", "POD"],
  ["it", "it"],
  ["IT", "IT"],
  ["Open RAN架構", "Open_RAN架构"],
  ["open ran架构", "open_ran架构"],
  ["WI_FI", "Wi Fi"],
])("finds %s as %s, in memory and streamed", async (query, expectedWord) => {
  const words = ["POD", "Pod", "IT", "it", "open_ran架构", "Open_RAN架构", "Wi Fi"];
  const smallTable = createTable(words, (_, row) => table.row(row));
  const path = join(directory.path, "spellings.xv");
  await writeTable(path, smallTable);
  const smallEmbedder = await Embedder.load({ vectors: smallTable });
  expect(smallEmbedder.rowOf(query)).toBe(words.indexOf(expectedWord));
  expect(await smallEmbedder.similar(query)).toEqual(smallTable.nearest(expectedWord));
  expect(await similarInTable(query, { vectors: path })).toEqual(smallTable.nearest(expectedWord));
});

describe("evaluate", () => {
  it("cannot read the true vectors: negating them negates the cosine", async () => {
    const isScored = (word) => KNOWN.some((known) => known.word === word);
    const negatedTable = createTable(table.words, (word) =>
      table.get(word).map((value) => (isScored(word) ? -value : value)),
    );
    const glossary = [
      ...KNOWN.map((known) => createEntry(known.word, ...known.definitions, "咖啡和铁路")),
      TAXI,
    ];
    const score = await embedder.evaluate(glossary);
    expect(score).toMatchObject({ words: 2, missing: ["网约车"], skipped: [] });
    expect(score.cosine).toBeGreaterThan(0.3);
    expect((await (await Embedder.load({ vectors: negatedTable })).evaluate(glossary)).cosine).toBeCloseTo(
      -score.cosine,
      6,
    );
  });

  it("rejects a glossary without a known word", async () => {
    await expect(embedder.evaluate([TAXI])).rejects.toMatchObject({ code: "NO_KNOWN_WORDS" });
  });
});

describe("similar", () => {
  it("uses a known word's own vector, in either script, and rejects an unknown word without a definition", async () => {
    expect(await embedder.similar("鐵路", { k: 3 })).toEqual(table.nearest("铁路", { k: 3 }));
    expect(await similarInTable("鐵路", { k: 3, limit: table.size })).toEqual(
      table.nearest("铁路", { k: 3 }),
    );
    await expect(embedder.similar("网约车")).rejects.toMatchObject({ code: "WORD_NOT_FOUND" });
    await expect(similarInTable("网约车", { limit: 10 })).rejects.toMatchObject({ code: "WORD_NOT_FOUND" });
    await expect(embedder.similar("xyzzy", { definitions: ["qwrtp"] })).rejects.toMatchObject({
      code: "NO_EVIDENCE",
    });
  });

  it("takes a definition from a glossary", async () => {
    expect(await embedder.similar("網約車", { glossary: [DRUG, TAXI] })).toEqual(
      table.nearest(await embedFirstEntry([TAXI])),
    );
  });
});

it("gives the same results from a large table whether it is streamed or in memory", async () => {
  const paddingWords = Array.from({ length: MAX_FREQUENT_WORDS }, (_, index) => `№${index}`);
  const rare = ["糖尿病", "出租", "咖啡"];
  const words = [...table.words.filter((word) => !rare.includes(word)), ...paddingWords, ...rare];
  const random = new Random("values");
  const path = join(directory.path, "large.xv");
  await writeTable(
    path,
    createTable(words, () => new Float32Array(4).map(() => random.nextInteger(2001) / 1000 - 1)),
  );
  const glossary = [DRUG, TAXI, ...KNOWN];
  const [streamed, inMemory] = [
    await Embedder.load({ vectors: path, glossary }),
    await Embedder.load({ vectors: path }),
  ];
  expect(streamed.table.size).toBeLessThan(MAX_FREQUENT_WORDS + 100);

  const results = [];
  for (const instance of [streamed, inMemory]) {
    const { table: source, vectors, replaced } = await instance.extend(glossary, { replaceBeyond: 100_000 });
    const neighbours = [];
    for await (const [, list] of instance.nearest(vectors)) neighbours.push(list);
    const result = await writeAndRead(source);
    const rows = [...rare, DRUG.word, paddingWords.at(-1)].map((word) => [
      result.indexOf(word),
      result.get(word),
    ]);
    results.push({ vectors, replaced, neighbours, rows, similar: await instance.similar("咖啡") });
  }
  expect(results[0]).toEqual(results[1]);
  expect(results[0].replaced).toEqual(["咖啡"]);
  expect(await similarInTable("咖啡", { vectors: path })).toEqual(results[1].similar);
  await expect(streamed.embed([createEntry("云养猫", "在网上看猫")])).rejects.toMatchObject({
    code: "ENTRY_NOT_LOADED",
  });
});
