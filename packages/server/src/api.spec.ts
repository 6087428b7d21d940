import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { Validator } from "@seriousme/openapi-schema-validator";
import * as fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { setUpServer } from "../test/api.ts";
import {
  createEntries,
  DIMENSION,
  expectError,
  FOOD_ENTRY,
  GBK_CSV,
  sendRequest,
  TOPICS,
} from "../test/fixtures.ts";
import { MAX_BODY_BYTES, MAX_BYTES_IN_FLIGHT, MAX_ENTRIES } from "./limits.ts";
import { errorResponseSchema } from "./schemas.ts";

const { embedder, server, onError, callApi } = await setUpServer();

it("reports its health and the size of its table", async () => {
  expect((await callApi("health")).json).toEqual({
    status: "ok",
    version: expect.stringMatching(/^\d+\.\d+\.\d+/),
    table: { words: 36, dimension: DIMENSION },
  });
});

it("serves /api/health and the page while inference blocks the calling thread", async () => {
  const script = `for (const path of ["/api/health", "/"]) console.log((await fetch("${server.url}" + path)).status)`;
  const embed = embedder.embed.bind(embedder);
  let output;
  vi.spyOn(embedder, "embed").mockImplementation((...args) => {
    // Blocks this thread's event loop until the other process has both responses.
    output = execFileSync(process.execPath, ["--input-type=module", "-e", script], { timeout: 60_000 });
    return embed(...args);
  });
  expect((await callApi("embed", { entries: createEntries(20) })).status).toBe(200);
  expect(String(output).match(/\d{3}/g)).toEqual(["200", "200"]);
});

it("describes every route in valid OpenAPI, with the released schema ids", async () => {
  const { json } = await callApi("openapi.json");
  expect(await new Validator().validate(json)).toEqual({ valid: true });
  expect(Object.keys(json.paths)).toEqual(
    "health embed similar nearest export extend glossary export-glossary"
      .split(" ")
      .map((name) => `/api/${name}`),
  );
  const releasedIds =
    "Entry Neighbour Evidence MapPoint HealthAnswer EmbedRequest EmbedAnswer SimilarRequest SimilarAnswer ExportRequest GlossaryAnswer ErrorAnswer";
  expect(Object.keys(json.components.schemas)).toEqual(expect.arrayContaining(releasedIds.split(" ")));
  expect(json.components.schemas.EmbedRequest).toMatchObject({
    required: ["entries"],
    properties: { entries: { maxItems: MAX_ENTRIES, items: { $ref: "#/components/schemas/Entry" } } },
  });
});

describe("invalid requests", () => {
  it.each([
    ["{", /not valid JSON/, "REQUEST_JSON"],
    ["", /not valid JSON/, "REQUEST_JSON"],
    [GBK_CSV, /not valid UTF-8/, "REQUEST_JSON"],
    [{}, /^entries: /, "REQUEST_FIELD"],
    [
      { entries: [FOOD_ENTRY, { word: "面", definition: "小吃" }] },
      /^entries\[1\]: .*"definition"/,
      "REQUEST_FIELD",
      2,
    ],
    [
      { entries: [{ word: "面", definitions: ["小吃", 1] }] },
      /^entries\[0\]\.definitions\[1\]: /,
      "REQUEST_FIELD",
      1,
    ],
    [{ entries: [{ word: "面".repeat(201) }] }, /^entries\[0\]\.word: /, "REQUEST_FIELD_LIMIT", 1],
    [{ entries: [FOOD_ENTRY, { word: "a\nb" }] }, /entry 2: .*line break/i, "GLOSSARY_INVALID_ENTRY", 2],
    [{ entries: [{ word: " " }] }, /word is missing/, "GLOSSARY_INVALID_ENTRY", 1],
    [{ entries: [FOOD_ENTRY], k: 1.5 }, /^k: /, "REQUEST_FIELD"],
  ])("names the cause and the entry in case %#", async (body, message, reason, entry) => {
    const response = await callApi("embed", body);
    expectError(response, 400, { code: "invalid_request", reason, message: expect.stringMatching(message) });
    expect(errorResponseSchema.parse(response.json).error.details?.entry).toBe(entry);
  });

  it("rejects an unknown route, method or content type", async () => {
    expectError(await callApi("nothing"), 404, { code: "not_found" });
    expectError(await sendRequest(`${server.url}/page/..%2fstart-server.js`), 404, { code: "not_found" });
    const wrongMethod = await callApi("embed");
    expectError(wrongMethod, 405, { code: "wrong_method" });
    expect(wrongMethod.headers.allow).toBe("POST");
    expectError(await callApi("similar", FOOD_ENTRY, { "content-type": "text/plain" }), 415, {
      code: "wrong_content_type",
    });
  });

  it("accepts a byte order mark, which PowerShell writes", async () => {
    expect((await callApi("similar", `\ufeff${JSON.stringify(FOOD_ENTRY)}`)).status).toBe(200);
  });

  it("has no internal error for arbitrary JSON", async () => {
    const text = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.constantFrom("米粉", "__proto__", "\ud800", "\u200b", ""),
    );
    const texts = fc.array(text, { maxLength: 3 });
    const entry = fc.record({ word: text, definitions: texts, aliases: texts }, { requiredKeys: ["word"] });
    const vector = fc.oneof(
      fc.base64String(),
      fc.uint8Array({ minLength: 4 * DIMENSION, maxLength: 4 * DIMENSION }).map((bytes) => bytes.toBase64()),
    );
    const requests = fc.oneof(
      fc.tuple(
        fc.constantFrom("embed", "export", "extend", "export-glossary"),
        fc.record({ entries: fc.array(entry, { maxLength: 3 }) }),
      ),
      fc.tuple(
        fc.constant("similar"),
        entry.map((fields) => ({ ...fields, map: true, explain: true })),
      ),
      fc.tuple(
        fc.constant("nearest"),
        fc.record({ vectors: fc.array(fc.record({ word: text, vector }), { maxLength: 2 }) }),
      ),
      fc.tuple(fc.constantFrom("embed", "similar"), fc.json()),
    );
    await fc.assert(
      fc.asyncProperty(requests, async ([route, body]) => {
        expect((await callApi(route, body)).status).toBeLessThan(500);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it("logs an internal error, and withholds its message from the client", async () => {
    vi.spyOn(embedder, "embedEach").mockRejectedValue(new Error("secret"));
    const response = await callApi("similar", FOOD_ENTRY);
    expectError(response, 500, { code: "internal" });
    expect(String(response.bytes)).not.toContain("secret");
    expect(onError).toHaveBeenCalledExactlyOnceWith(new Error("secret"));
  });
});

describe("limits", () => {
  function startUpload(contentLength) {
    const socket = connect(Number(new URL(server.url).port), "127.0.0.1");
    socket.write(`POST /api/embed HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${contentLength}\r\n\r\n`);
    return socket.on("error", () => {});
  }

  it("rejects a large body by its Content-Length, before receiving it", async () => {
    const socket = startUpload(MAX_BODY_BYTES + 1);
    expect(String(await once(socket, "data"))).toMatch(/^HTTP\/1.1 413/);
    socket.destroy();
  });

  it("rejects a large chunked body", async () => {
    const response = await callApi("embed", Buffer.alloc(MAX_BODY_BYTES + 1), {
      "transfer-encoding": "chunked",
    });
    expectError(response, 413, {
      code: "too_large",
      reason: "REQUEST_BODY_LIMIT",
      details: { limit: MAX_BODY_BYTES },
    });
  });

  it.each([
    ["REQUEST_ENTRY_LIMIT", { entries: createEntries(MAX_ENTRIES + 1) }],
    [
      "REQUEST_CHARACTER_LIMIT",
      { entries: createEntries(201).map(({ word }) => ({ word, definitions: ["a".repeat(20_000)] })) },
    ],
    ["RESPONSE_SIZE_LIMIT", { entries: createEntries(3000), k: 1000 }],
  ])("reports %s before any inference", async (reason, body) => {
    const embedEach = vi.spyOn(embedder, "embedEach");
    expectError(await callApi("embed", body), 413, { code: "too_large", reason });
    expect(embedEach).not.toHaveBeenCalled();
  });

  it("responds with 503 while unfinished uploads fill its memory limit, and then recovers", async () => {
    const partialBody = Buffer.alloc(MAX_BODY_BYTES - 1);
    const sockets = [];
    // Reserves more than one upload does, so it fails even if the last upload was itself rejected.
    const extendTable = () => callApi("extend", { entries: [FOOD_ENTRY] });
    let response;
    do {
      sockets.push(startUpload(MAX_BODY_BYTES));
      await new Promise((resolve) => sockets.at(-1).write(partialBody, resolve));
      response = await extendTable();
    } while (response.status === 200 && sockets.length <= MAX_BYTES_IN_FLIGHT / MAX_BODY_BYTES);
    expect(response).toMatchObject({ status: 503, headers: { "retry-after": "1" } });
    expect(sockets.length).toBeGreaterThanOrEqual(MAX_BYTES_IN_FLIGHT / MAX_BODY_BYTES - 2);
    expect((await callApi("health")).status).toBe(200);

    for (const socket of sockets) socket.destroy();
    await vi.waitFor(async () => expect((await extendTable()).status).toBe(200), 30_000);
    expect(onError).not.toHaveBeenCalled();
  });
});

describe("concurrent clients", () => {
  it("stops embedding a large glossary when its client disconnects", async () => {
    const client = request(`${server.url}/api/embed`, {
      method: "POST",
      headers: { "content-type": "application/json" },
    });
    const embed = vi.spyOn(embedder, "embed").mockImplementation(async (_, { onProgress }) => {
      client.destroy();
      while (true) await new Promise(setImmediate).then(onProgress);
    });
    client.on("error", () => {}).end(JSON.stringify({ entries: createEntries(100) }));
    await vi.waitFor(() => expect(embed.mock.settledResults[0].type).toBe("rejected"), 30_000);
    expect(onError).not.toHaveBeenCalled();
  });

  it("gives each of 64 batched clients the vectors that it gets alone", async () => {
    // Neighbouring clients define the same words differently, and each glossary mentions its own second term.
    const glossaries = Array.from({ length: 64 }, (_, index) => {
      const words = Object.values(TOPICS)[index % 3];
      return [
        { word: `新${index % 2}`, definitions: [`xyz，${words[index % 11]}`] },
        { word: "xyz", definitions: [words.slice(0, 1 + (index % 10)).join("，")] },
      ];
    });
    const embedEach = vi.spyOn(embedder, "embedEach");
    const responses = await Promise.all(
      glossaries.map((entries, index) => callApi("embed", { entries, k: 1 + (index % 5) })),
    );
    expect(embedEach.mock.calls.length).toBeLessThan(64);
    for (const [index, { json }] of responses.entries()) {
      const { vectors } = await embedder.embed(glossaries[index]);
      expect(json.vectors.map(({ vector, neighbours }) => [vector, neighbours.length])).toEqual(
        vectors.map(({ vector }) => [
          Array.from(vector, (value) => expect.closeTo(value, 4)),
          1 + (index % 5),
        ]),
      );
    }
  });
});
