import { join } from "node:path";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { createDirectory } from "../../test/fixtures.ts";
import {
  decodeFloats,
  decodeSafetensors,
  encodeFloats,
  encodeSafetensors,
  SafetensorsReader,
  streamSafetensors,
  viewBytes,
  writeFileAtomically,
} from "../index.ts";

const HEADER =
  '{"__metadata__":{"format":"pt"},"权重":{"dtype":"F32","shape":[1,2],"data_offsets":[0,8]}}    ';
const FILE = Buffer.concat([
  Buffer.from("6000000000000000", "hex"),
  Buffer.from(HEADER),
  Buffer.from("0000803f000000c0", "hex"),
]);
const WEIGHTS = new Map([["权重", { shape: [1, 2], data: Float32Array.of(1, -2) }]]);

it("encodes and decodes the specified layout", () => {
  expect(encodeSafetensors(WEIGHTS, { format: "pt" })).toEqual(FILE);
  expect(decodeSafetensors(FILE, "a")).toEqual({ weights: WEIGHTS, metadata: { format: "pt" } });
});

it("stores each array in its own dtype, and decodes it to float32", () => {
  const arrays = [
    Int8Array.of(-3),
    Uint16Array.of(9),
    BigInt64Array.of(-7n),
    Float16Array.of(0.5),
    Float64Array.of(2),
  ];
  const bytes = encodeSafetensors(new Map(arrays.map((data, index) => [`t${index}`, { shape: [1], data }])));
  expect(bytes.toString().match(/(?<="dtype":")\w+/g)).toEqual(["I8", "U16", "I64", "F16", "F64"]);
  expect([...decodeSafetensors(bytes, "a").weights.values()].map(({ data }) => data[0])).toEqual([
    -3, 9, -7, 0.5, 2,
  ]);
});

it("rounds to BF16 to nearest, ties to even", () => {
  const values = [1 + 2 ** -8, 1 + 3 * 2 ** -8, 1 + 2 ** -8 + 2 ** -20, -3.4e38, NaN];
  expect([...decodeFloats(encodeFloats(values, "BF16"), "BF16")]).toEqual([
    1,
    1 + 2 ** -6,
    1 + 2 ** -7,
    -Infinity,
    NaN,
  ]);
});

it.each(["F16", "BF16"])("round-trips every %s number", (dtype) => {
  const bits = Uint16Array.from({ length: 2 ** 16 }, (_, index) => index);
  const values = decodeFloats(viewBytes(bits), dtype);
  const encoded = new Uint16Array(encodeFloats(values, dtype).buffer);
  expect(bits.filter((index) => !Number.isNaN(values[index]) && encoded[index] !== index)).toHaveLength(0);
});

it("rejects a truncated file with both byte counts, and any other damage with a typed error", async () => {
  expect(() => decodeSafetensors(FILE.subarray(0, -1), "a")).toThrow(
    'tensor "权重" of shape [1, 2] needs 8 bytes, found 7',
  );
  const getOutcome = (bytes) => {
    try {
      return [...decodeSafetensors(bytes, "a").weights.values()]
        .map(({ data }) => `${data.length} values`)
        .join();
    } catch (error) {
      return error.code;
    }
  };
  await fc.assert(
    fc.property(fc.nat(FILE.length - 1), fc.nat(127), (index, byte) => {
      expect(getOutcome(Buffer.from(FILE.with(index, byte)))).toMatch(/^(2 values|SAFETENSORS_\w+)$/);
      expect(getOutcome(FILE.subarray(0, index))).toBe("SAFETENSORS_INVALID");
    }),
    { seed: 1, numRuns: 500 },
  );
});

it("streams tensors to a file, and reads row ranges and unconvertible dtypes back", async () => {
  const path = join(createDirectory(), "model.safetensors");
  const chunks = [
    [1, 2],
    [3, 4, 5, 6],
  ].map((values) => encodeFloats(values, "BF16"));
  await writeFileAtomically(
    path,
    streamSafetensors([
      { name: "scales", dtype: "F8_E4M3", shape: [3], byteLength: 3, chunks: [Uint8Array.of(7, 8, 9)] },
      { name: "matrix", dtype: "BF16", shape: [3, 2], chunks },
    ]),
  );
  await using reader = await SafetensorsReader.open(path);
  expect(await reader.readFloats("matrix", { startRow: 1, endRow: 2 })).toEqual({
    shape: [1, 2],
    data: Float32Array.of(3, 4),
  });
  expect(await Array.fromAsync(reader.streamBytes("scales"))).toEqual([Buffer.of(7, 8, 9)]);
  await expect(reader.readFloats("scales")).rejects.toMatchObject({
    code: "SAFETENSORS_DTYPE",
    details: { file: path },
  });
  await expect(reader.readFloats("bias")).rejects.toMatchObject({ code: "SAFETENSORS_TENSOR_MISSING" });
  await expect(reader.readFloats("matrix", { endRow: 4 })).rejects.toThrow("outside the 3 rows");
});

it("rejects streamed chunks that do not fill the shape", async () => {
  const stream = streamSafetensors([{ name: "a", dtype: "F32", shape: [2], chunks: [new Uint8Array(4)] }]);
  await expect(Array.fromAsync(stream)).rejects.toThrow("needs 8 bytes, but its chunks had 4");
});
