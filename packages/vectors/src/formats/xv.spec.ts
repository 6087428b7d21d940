import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import {
  concatBytes,
  createRandomTable,
  readRows,
  getRows,
  createTemporaryPath,
  createTable,
  type Row,
} from "../../test/fixtures.ts";
import { writeTable, type VectorTable } from "../index.ts";

const ROWS: Row[] = [
  ["茶", 0.5, -1],
  ["a", -0, 0.25],
];

// Fixtures of the released format. They must not change.
const MAGIC = "8958560d0a1a0a00";
const WORDS = "03000000 04000000 e88cb6 61 00000000";
const FLOAT32_FILE = parseHex`${MAGIC} 01000000 00000000 02000000 02000000 ${WORDS}
  0000003f 000080bf 00000080 0000803e
  1800000000000000 2800000000000000 ${MAGIC}`;
const INT8_FILE = parseHex`${MAGIC} 01000000 01000000 02000000 02000000 ${WORDS}
  7b14ae47e17a843f 7b14ae47e17a843f 32 9c 80 19 00000000
  1800000000000000 3800000000000000 ${MAGIC}`;

function parseHex(strings: TemplateStringsArray, ...parts: string[]): Buffer {
  return Buffer.from(String.raw(strings, ...parts).replace(/\s/g, ""), "hex");
}

async function encodeXvFile(table: VectorTable, quantise = false): Promise<Buffer> {
  const path = createTemporaryPath("table.xv");
  await writeTable(path, table, { quantise });
  return readFileSync(path);
}

it.each([
  ["float32", FLOAT32_FILE, false],
  ["int8", INT8_FILE, true],
])("reads and writes version 1 in %s, byte for byte", async (_, file, quantise) => {
  expect(await readRows(file)).toEqual(ROWS);
  expect(await encodeXvFile(createTable(ROWS), quantise)).toEqual(file);
});

it("lets a row be fetched by the footer's offsets", async () => {
  const table = createRandomTable(2500, 3);
  const file = await encodeXvFile(table);
  const footer = file.length - 8 - 3 * 16;
  const values = Number(file.readBigUInt64LE(footer + 2 * 16 + 8));
  expect(file.readFloatLE(values + (2400 - 2048) * 12)).toBe(table.row(2400)[0]);
});

it("quantises every two-decimal value within ±1.27 without loss", async () => {
  const rows: Row[] = [["茶", -0, ...Array.from({ length: 255 }, (_, i) => Math.fround((i - 127) / 100))]];
  expect(await readRows(await encodeXvFile(createTable(rows), true))).toEqual(rows);
});

it.each([1e-30, 0.3, 2, 3e38])("quantises other rows to half the scale, up to %d", async (largest) => {
  const table = createTable([["茶", largest, -largest / 3, largest / 7]]);
  const [[, ...values]] = await readRows(await encodeXvFile(table, true));
  values.forEach((value, i) => expect(Math.abs(value - table.row(0)[i])).toBeLessThanOrEqual(largest / 254));
});

it("rejects a file truncated at any byte, but reads its complete rows with a limit", async () => {
  for (let length = 8; length < FLOAT32_FILE.length; length++) {
    await expect(readRows(FLOAT32_FILE.subarray(0, length))).rejects.toThrow("truncated");
  }
  expect(await readRows(FLOAT32_FILE.subarray(0, 50), { limit: 1 })).toEqual(getRows(createTable([ROWS[0]])));
});

it.each([
  [8, 2, /version 2.*Upgrade/],
  [12, 9, /header is damaged/],
  [27, 0xff, /word list after row 0 is damaged/],
  [56, 0, /end is damaged/],
])("rejects a file whose byte %d is %d", (offset, byte, message) =>
  expect(readRows(concatBytes(FLOAT32_FILE).fill(byte, offset, offset + 1))).rejects.toThrow(message),
);
