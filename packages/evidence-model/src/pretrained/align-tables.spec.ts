import { Random, stackRows } from "@xinci/core";
import { dot, Lexicon, scaleToNorm } from "@xinci/lexicon";
import { VectorTable } from "@xinci/vectors";
import { expect, it } from "vitest";
import { alignTables } from "./align-tables.ts";

const random = new Random("alignment test");
const words = Array.from({ length: 2000 }, (_, index) => `w${index}`);
const sources = words.map(() => Float32Array.from({ length: 8 }, () => random.nextNormal()));
const anchors = { words, vectors: stackRows(sources, 8) };
/** An isometry from 8 into 12 dimensions. */
const embedVector = (vector) =>
  Float32Array.of(0, 0, ...vector.toReversed().map((value, axis) => (axis % 2 ? value : -value)), 0, 0);
const lexicon = Lexicon.from(VectorTable.from(words, stackRows(sources.map(embedVector), 12).data, 12));

it("recovers a linear map between two tables", () => {
  const vector = Float32Array.of(1, -2, 3, 0, 5, 1, -1, 2);
  expect(
    dot(scaleToNorm(alignTables(anchors, lexicon)(vector)), scaleToNorm(embedVector(vector))),
  ).toBeGreaterThan(0.999);
});

it("rejects a table with too few shared words, and reports both counts", () => {
  expect(() => alignTables(anchors, lexicon.without(words.slice(20)))).toThrow(
    expect.objectContaining({ code: "TOO_FEW_SHARED_WORDS", details: { sharedCount: 20, limit: 24 } }),
  );
});
