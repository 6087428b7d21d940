import { mkdtempDisposable, readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { VectorTable, writeTable } from "@xinci/vectors";
import { describe, expect, it, vi } from "vitest";
import { setUpServer } from "../../test/api.ts";
import {
  CAR_ENTRY,
  createEntries,
  expectError,
  FOOD_ENTRY,
  MARKUP,
  NO_EVIDENCE_ENTRY,
  TOPICS,
} from "../../test/fixtures.ts";
import { embedResponseSchema, nearestResponseSchema, similarResponseSchema } from "../schemas.ts";
import { omitRowIndices } from "../wire-formats.ts";

const { embedder, onError, callApi } = await setUpServer();
const entries = [{ ...FOOD_ENTRY, aliases: ["luosifen"] }, NO_EVIDENCE_ENTRY, CAR_ENTRY];

describe("embed", () => {
  it("returns the library's vectors bit for bit, as numbers or base64", async () => {
    const expected = (await embedder.embed(entries)).vectors.map(({ word, vector }) => [word, vector]);
    const { vectors, skipped } = embedResponseSchema.parse((await callApi("embed", { entries })).json);
    expect([skipped, vectors[0].aliases]).toEqual([["qqq"], ["luosifen"]]);
    expect(vectors.map(({ word, vector }) => [word, Float32Array.from(vector)])).toEqual(expected);

    const { json } = await callApi("embed", { entries, vectorFormat: "base64" });
    const decodeVector = (text) => new Float32Array(Uint8Array.fromBase64(text).buffer);
    expect(json.vectors.map(({ word, vector }) => [word, decodeVector(vector)])).toEqual(expected);
  });

  it("lists the neighbours of more words than one search chunk holds", async () => {
    const glossary = [...createEntries(40), CAR_ENTRY];
    const { json } = await callApi("embed", { entries: glossary, k: 3, vectorFormat: "none" });
    expect(json.vectors[0]).not.toHaveProperty("vector");
    expect(json.vectors.map(({ neighbours }) => neighbours)).toEqual(
      (await embedder.embed(glossary)).vectors.map(({ vector }) =>
        omitRowIndices(embedder.table.nearest(vector, { k: 3 })),
      ),
    );
  });
});

describe("nearest", () => {
  it("finds the neighbours that embed lists, without the vector's own word", async () => {
    const request = { entries: [FOOD_ENTRY, { ...CAR_ENTRY, word: "汽车" }], k: 35, vectorFormat: "base64" };
    const { vectors } = (await callApi("embed", request)).json;
    const { json } = await callApi("nearest", {
      vectors: vectors.map(({ word, vector }) => ({ word, vector })),
      k: 35,
    });
    expect(nearestResponseSchema.parse(json).neighbours).toEqual(vectors.map(({ neighbours }) => neighbours));
    expect(json.neighbours[1].map(({ word }) => word)).not.toContain("汽车");
  });

  it("rejects a vector of another dimension", async () => {
    expectError(await callApi("nearest", { vectors: [{ word: "面", vector: "AACAPw==" }] }), 400, {
      details: { field: "vectors[0].vector", dimension: 24 },
    });
  });
});

describe("similar", () => {
  const glossary = [{ word: "xyz", definitions: ["糖尿病的注射药物"] }, CAR_ENTRY];

  it.each([
    ["a word of the table", { word: "汽车" }, "table"],
    ["a word in the other script", { word: " 電池 " }, "table"],
    ["a word in another letter case", { word: MARKUP.toUpperCase() }, "table"],
    ["an out-of-vocabulary word", FOOD_ENTRY, "definitions"],
    ["a known word with a definition", { word: "電池", definitions: ["汽车充电"] }, "definitions"],
    ["a word that the glossary defines", { word: "充電樁", glossary }, "definitions"],
    ["a word defined by another term", { word: "qqq", definitions: ["xyz"], glossary }, "definitions"],
  ])("agrees with the library on %s", async (_, { word, ...options }, source) => {
    const response = similarResponseSchema.parse(
      (await callApi("similar", { word, ...options, k: 20 })).json,
    );
    expect(response.source).toBe(source);
    expect(response.neighbours).toEqual(omitRowIndices(await embedder.similar(word, { ...options, k: 20 })));
  });

  it("maps a word nearer to its own topic than to the others", async () => {
    const [query, ...others] = (await callApi("similar", { word: "汽车", k: 35, map: true })).json.map;
    const getDistance = ({ x, y }) => Math.hypot(x - query.x, y - query.y);
    const nearest = others.sort((left, right) => getDistance(left) - getDistance(right)).slice(0, 11);
    expect([query, ...nearest].map(({ word }) => word).sort()).toEqual(TOPICS.cars.toSorted());
  });

  it.each(["螺蛳粉", "火车"])("infers %s from its characters with `infer`, as embed does", async (word) => {
    const [{ neighbours }] = (await callApi("embed", { entries: [{ word }], k: 10 })).json.vectors;
    expect((await callApi("similar", { word, infer: true })).json).toMatchObject({
      source: "characters",
      neighbours,
    });
  });

  it("distinguishes an unknown word from one without evidence", async () => {
    expectError(await callApi("similar", { word: "螺蛳粉", definitions: [" "] }), 404, {
      code: "unknown_word",
      details: { word: "螺蛳粉" },
    });
    expectError(await callApi("similar", NO_EVIDENCE_ENTRY), 422, {
      code: "no_evidence",
      details: { word: "qqq" },
    });
  });
});

describe("export and extend", () => {
  async function writeTableBytes(table, format) {
    await using directory = await mkdtempDisposable(join(tmpdir(), "xinci-server-"));
    const path = join(directory.path, `table.${format}`);
    await writeTable(path, table);
    return await readFile(path);
  }

  it.each(["vec", "bin", "jsonl", "xv"])(
    "return the bytes that writeTable writes to a .%s file",
    async (format) => {
      const glossary = [...entries, { word: "汽车", definitions: ["小吃"] }];
      const exported = await callApi("export", { entries: glossary, format });
      expect(exported.bytes).toEqual(await writeTableBytes((await embedder.embed(glossary)).table, format));
      expect(exported.headers["xinci-skipped"]).toBe("1");

      const { table, added } = await embedder.extend(glossary);
      const extended = await callApi("extend", { entries: glossary, format });
      expect(extended.bytes).toEqual(await writeTableBytes(table, format));
      expect(extended.headers).toMatchObject({
        "xinci-added": `${added.length}`,
        "xinci-kept": "1",
        "xinci-skipped": "1",
      });
    },
  );

  it("export names the words that were renamed for the format", async () => {
    const { headers } = await callApi("export", { entries: [{ ...FOOD_ENTRY, word: "螺蛳 粉" }] });
    expect(decodeURIComponent(headers["xinci-warning"])).toMatch(/^vectors\.vec: .*螺蛳_粉/);
  });

  describe("with a table of many chunks", () => {
    const words = Array.from({ length: 20_000 }, (_, index) => `词${index}`);
    const table = VectorTable.from(
      words,
      Float32Array.from({ length: 64 * words.length }, (_, index) => index),
      64,
    );
    const mockExtension = (source) =>
      vi.spyOn(embedder, "extend").mockResolvedValue({ table: source, added: [], kept: [], skipped: [] });

    it("extend streams every chunk", async () => {
      mockExtension(table);
      const { bytes } = await callApi("extend", { entries, format: "bin" });
      expect(bytes.equals(await writeTableBytes(table, "bin"))).toBe(true);
    });

    it("extend aborts the response if encoding fails, so that a partial file cannot pass as complete", async () => {
      mockExtension({ size: table.size + 1, dimension: table.dimension, blocks: () => table.blocks() });
      await expect(callApi("extend", { entries, format: "bin" })).rejects.toMatchObject({
        code: "ECONNRESET",
      });
      expect(onError).toHaveBeenCalledOnce();
    });
  });
});
