import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { afterAll } from "vitest";
import { readTable, VectorTable, type ReadOptions } from "../src/index.ts";

export type Row = [word: string, ...values: number[]];

export const SAMPLE_ROWS: Row[] = [
  ["茶叶", 0.5, 0.25, -1],
  ["咖啡", 0.25, 0.5, -1],
  ["铁路", -1, 2, 0.125],
];
export const SAMPLE_LINES = SAMPLE_ROWS.map((row) => `${row.join(" ")}\n`).join("");
export const SAMPLE_TEXT = `3 3\n${SAMPLE_LINES}`;
export const SEEDED = { seed: 1, numRuns: 100 };

export const finiteFloat = fc.float({ noNaN: true, noDefaultInfinity: true });

const rootDirectory = mkdtempSync(join(tmpdir(), "xinci-vectors-"));
afterAll(() => rmSync(rootDirectory, { recursive: true }));

/** A path in a new, empty directory. */
export function createTemporaryPath(name = "table"): string {
  return join(mkdtempSync(join(rootDirectory, "case-")), name);
}

export function writeTemporaryFile(content: string | Uint8Array, name?: string): string {
  const path = createTemporaryPath(name);
  writeFileSync(path, content);
  return path;
}

export function concatBytes(...parts: (string | number[] | Uint8Array)[]): Buffer {
  return Buffer.concat(parts.map((part) => Buffer.from(part as Uint8Array)));
}

export function encodeFloat32(...values: number[]): Buffer {
  return Buffer.from(Float32Array.from(values).buffer);
}

export function encodeBinaryTable(rows: Row[], ending = "\n"): Buffer {
  const parts = rows.flatMap(([word, ...values]) => [`${word} `, encodeFloat32(...values), ending]);
  return Buffer.concat([`${rows.length} ${rows[0].length - 1}\n`, ...parts].map((part) => concatBytes(part)));
}

export function createTable(rows: Row[]): VectorTable {
  const values = Float32Array.from(rows.flatMap(([, ...vector]) => vector));
  return VectorTable.from(
    rows.map(([word]) => word),
    values,
    rows[0].length - 1,
  );
}

export function getRows(table: VectorTable): Row[] {
  return table.words.map((word, index) => [word, ...table.row(index)]);
}

export async function readRows(content: string | Uint8Array, options?: ReadOptions): Promise<Row[]> {
  return getRows(await readTable(writeTemporaryFile(content), options));
}

/** Seeded numbers from -1 to 1. */
export function createRandomGenerator(seed: number): () => number {
  return () => (seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) | 0) / 2 ** 31;
}

export function createRandomTable(
  size: number,
  dimension: number,
  getValue = createRandomGenerator(1),
): VectorTable {
  const words = Array.from({ length: size }, (_, index) => `词${index}`);
  return VectorTable.from(
    words,
    new Float32Array(size * dimension).map(() => getValue()),
    dimension,
  );
}

export function computeReferenceCosine(a: Float32Array, b: Float32Array): number {
  const normProduct = Math.hypot(...a) * Math.hypot(...b);
  return normProduct && a.reduce((sum, value, i) => sum + value * b[i], 0) / normProduct;
}

export function computeReferenceRanking(table: VectorTable, query: Float32Array) {
  return table.words
    .map((word, index) => ({ word, index, similarity: computeReferenceCosine(query, table.row(index)) }))
    .sort((a, b) => b.similarity - a.similarity);
}
