import { readFileSync, writeFileSync } from "node:fs";
import { encodeSafetensors, viewBytes } from "@xinci/io";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import {
  concatBytes,
  createTable,
  createTemporaryPath,
  encodeFloat32,
  getRows,
  SEEDED,
  writeTemporaryFile,
  type Row,
} from "../../test/fixtures.ts";
import { readTable, writeTable } from "../index.ts";

const ROWS: Row[] = [
  ["茶", 0.5, -1],
  ["Wi Fi", 2, 0.25],
];
const VALUES = [0.5, -1, 2, 0.25];

/** The bytes that numpy.save writes for a 2 × 2 array. */
function encodeNpy(descr, data, fortranOrder = "False") {
  const dictionary = `{'descr': '${descr}', 'fortran_order': ${fortranOrder}, 'shape': (2, 2), }`;
  return concatBytes([0x93], "NUMPY", [1, 0, 118, 0], `${dictionary.padEnd(117)}\n`, data);
}

async function readMatrix(content, vocabulary = '["茶", "Wi Fi"]') {
  const path = writeTemporaryFile(content);
  writeFileSync(`${path}.vocab.json`, vocabulary);
  return getRows(await readTable(path));
}

it("writes the bytes that NumPy writes, and the words as JSON", async () => {
  const path = createTemporaryPath("table.npy");
  await writeTable(path, createTable(ROWS));
  expect(readFileSync(path)).toEqual(encodeNpy("<f4", encodeFloat32(...VALUES)));
  expect(JSON.parse(readFileSync(`${path}.vocab.json`, "utf8"))).toEqual(["茶", "Wi Fi"]);
});

it.each([
  ["<f2", Float16Array.from(VALUES)],
  ["<f8", Float64Array.from(VALUES)],
])("reads %s values in both formats", async (descr, data) => {
  expect(await readMatrix(encodeNpy(descr, viewBytes(data)))).toEqual(ROWS);
  expect(await readMatrix(encodeSafetensors(new Map([["weight", { shape: [2, 2], data }]])))).toEqual(ROWS);
});

it.each([
  ["Fortran order", encodeNpy("<f4", encodeFloat32(...VALUES), "True"), undefined, "in Fortran order"],
  ["integers", encodeNpy("<i4", encodeFloat32(...VALUES)), undefined, 'of type "<i4"'],
  ["a truncated matrix", encodeNpy("<f4", encodeFloat32(1, 2, 3)), undefined, "holds 1 complete row"],
  ["NaN", encodeNpy("<f4", encodeFloat32(1, 2, 3, NaN)), undefined, 'row 2: "Wi Fi" has the value "NaN"'],
  [
    "too few words",
    encodeNpy("<f4", encodeFloat32(...VALUES)),
    '["茶"]',
    "2 rows, but its vocabulary file has 1",
  ],
  [
    "a vocabulary object",
    encodeNpy("<f4", encodeFloat32(...VALUES)),
    '{"茶": 0}',
    "not a JSON array of strings",
  ],
])("rejects %s", (_, content, vocabulary, message) =>
  expect(readMatrix(content, vocabulary)).rejects.toThrow(message),
);

it("names the missing vocabulary file, and the alternative for a model's weights", async () => {
  const path = writeTemporaryFile(
    encodeSafetensors(new Map([["weight", { shape: [1], data: Float32Array.of(1) }]])),
  );
  await expect(readTable(path)).rejects.toThrow(/table\.vocab\.json.*model's directory/);
});

it("returns a table or a typed error for any damage to a NumPy file", () => {
  const bytes = encodeNpy("<f4", encodeFloat32(...VALUES));
  return fc.assert(
    fc.asyncProperty(
      fc.nat(bytes.length - 1),
      fc.nat(255),
      fc.nat(bytes.length),
      async (index, byte, removedCount) => {
        for (const damaged of [bytes.with(index, byte), bytes.subarray(0, bytes.length - removedCount)]) {
          const outcome = await readMatrix(damaged).then(
            (rows) => `${rows.length} rows`,
            (error) => error.code,
          );
          expect(outcome).toMatch(/^(2 rows|TABLE_\w+)$/);
        }
      },
    ),
    SEEDED,
  );
});
