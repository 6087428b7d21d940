import { afterEach, expect, it, vi } from "vitest";
import { CAR_ENTRY, createEntries, FOOD_ENTRY, loadEmbedder } from "../test/fixtures.ts";
import { InferenceScheduler } from "./inference-scheduler.ts";

const embedder = await loadEmbedder();
const scheduler = new InferenceScheduler(embedder);
const { signal } = new AbortController();
const embedEach = embedder.embedEach.bind(embedder);

afterEach(() => vi.restoreAllMocks());

it("batches requests without sharing their terms", async () => {
  const term = { word: "xyz", definitions: ["糖尿病的注射药物"] };
  const referrer = { word: "米线", definitions: ["xyz，小吃"] };
  const [withoutTerm, withTerm] = (await embedEach([[referrer], [referrer, term]])).map(
    ({ vectors }) => vectors[0].vector,
  );
  const getDistance = (left, right) => Math.hypot(...left.map((value, index) => value - right[index]));
  expect(getDistance(withoutTerm, withTerm)).toBeGreaterThan(0.01);

  const spy = vi.spyOn(embedder, "embedEach");
  const [batched] = await Promise.all(
    [[referrer], [term]].map((entries) => scheduler.embedGlossary(entries, { signal })),
  );
  expect(spy).toHaveBeenCalledOnce();
  expect(getDistance(batched.vectors[0].vector, withoutTerm)).toBeLessThan(1e-4);
});

it("rejects only the request that makes its batch fail", async () => {
  vi.spyOn(embedder, "embedEach").mockImplementation((glossaries) =>
    glossaries.flat().includes(CAR_ENTRY) ? Promise.reject(new Error("failed")) : embedEach(glossaries),
  );
  const results = await Promise.allSettled(
    [FOOD_ENTRY, CAR_ENTRY, FOOD_ENTRY].map((entry) => scheduler.embedGlossary([entry], { signal })),
  );
  const fulfilled = { value: { vectors: [{ word: FOOD_ENTRY.word }] } };
  expect(results).toMatchObject([fulfilled, { reason: { message: "failed" } }, fulfilled]);
});

it("returns evidence only to the requests of a batch that set `explain`", async () => {
  vi.spyOn(embedder, "embedEach").mockImplementation(async (glossaries, { explain }) =>
    glossaries.map(() => ({ vectors: [{ evidence: explain ? [] : undefined }] })),
  );
  const results = await Promise.all(
    [false, true].map((explain) => scheduler.embedGlossary([FOOD_ENTRY], { explain, signal })),
  );
  expect(results.map(({ vectors }) => vectors[0].evidence)).toEqual([undefined, []]);
});

it("completes a small request while a large one is in progress", async () => {
  const jobs = [createEntries(1500), [CAR_ENTRY]].map((entries) =>
    scheduler.embedGlossary(entries, { signal }),
  );
  expect((await Promise.race(jobs)).vectors).toHaveLength(1);
  await Promise.all(jobs);
});
