import { quoteText, XinciError } from "../errors.ts";
import { getBytesPerElement } from "./dtypes.ts";

export interface TensorInfo {
  dtype: string;
  shape: number[];
  /** From the start of the file. */
  byteOffset: number;
  byteLength: number;
}

export interface SafetensorsHeader {
  /** In the order of the header's keys. */
  tensors: Map<string, TensorInfo>;
  metadata: Record<string, string>;
}

export const LENGTH_PREFIX_BYTES = 8;
/** The limit that the format specifies. */
const MAX_HEADER_BYTES = 100e6;

/** The offset of the tensor data, from the file's first `LENGTH_PREFIX_BYTES` bytes. */
export function parseDataOffset(prefix: Buffer, fileSize: number, file: string): number {
  if (fileSize < LENGTH_PREFIX_BYTES) throw createFormatError(file, `it has only ${fileSize} bytes`);
  const headerLength = Number(prefix.readBigUInt64LE());
  if (headerLength > MAX_HEADER_BYTES)
    throw createFormatError(file, "it is in another format, or is a Git LFS pointer");
  if (LENGTH_PREFIX_BYTES + headerLength > fileSize) throw createFormatError(file, "its header is truncated");
  return LENGTH_PREFIX_BYTES + headerLength;
}

/** Parses the bytes that precede the tensor data, and checks every tensor against `fileSize`. */
export function parseHeader(bytes: Buffer, fileSize: number, file: string): SafetensorsHeader {
  const { __metadata__: metadata, ...entries } = parseJsonObject(
    bytes.toString("utf8", LENGTH_PREFIX_BYTES),
    file,
  );
  const tensors = new Map<string, TensorInfo>();
  for (const [name, entry] of Object.entries(entries)) {
    const { dtype, shape, data_offsets: offsets } = Object(entry) as Record<string, unknown>;
    if (
      typeof dtype !== "string" ||
      !isCountArray(shape) ||
      !isCountArray(offsets) ||
      !(offsets[0] <= offsets[1])
    ) {
      throw createFormatError(file, `tensor ${quoteText(name)} lacks a valid dtype, shape or data_offsets`);
    }
    const [byteOffset, byteLength] = [bytes.length + offsets[0], offsets[1] - offsets[0]];
    const expectedBytes = computeByteLength(dtype, shape) ?? byteLength;
    const actualBytes = Math.min(byteLength, Math.max(0, fileSize - byteOffset));
    if (actualBytes !== expectedBytes || byteLength !== expectedBytes) {
      throw createFormatError(
        file,
        `tensor ${quoteText(name)} of shape [${shape.join(", ")}] needs ${expectedBytes} bytes, found ${actualBytes}`,
      );
    }
    tensors.set(name, { dtype, shape, byteOffset, byteLength });
  }
  const metadataEntries = Object.entries(metadata ?? {});
  if (metadataEntries.some(([, value]) => typeof value !== "string")) {
    throw createFormatError(file, "its __metadata__ has a value that is not a string");
  }
  return { tensors, metadata: Object.fromEntries(metadataEntries) };
}

/** Undefined if the dtype's element size is unknown. */
export function computeByteLength(dtype: string, shape: readonly number[]): number | undefined {
  const bytesPerElement = getBytesPerElement(dtype);
  return bytesPerElement && shape.reduce((product, size) => product * size, bytesPerElement);
}

/** The bytes that precede the data of `tensors`, which must follow contiguously in the same order. */
export function encodeSafetensorsHeader(
  tensors: Iterable<{ name: string; dtype: string; shape: readonly number[]; byteLength: number }>,
  metadata: Record<string, string> = {},
): Buffer {
  const header: Record<string, unknown> = { __metadata__: metadata };
  let offset = 0;
  for (const { name, dtype, shape, byteLength } of tensors) {
    header[name] = { dtype, shape, data_offsets: [offset, (offset += byteLength)] };
  }
  const json = JSON.stringify(header);
  // Trailing spaces align the data to 8 bytes.
  const bytes = Buffer.from(
    "\0".repeat(LENGTH_PREFIX_BYTES) + json + " ".repeat(-Buffer.byteLength(json) & 7),
  );
  bytes.writeBigUInt64LE(BigInt(bytes.length - LENGTH_PREFIX_BYTES));
  return bytes;
}

function parseJsonObject(json: string, file: string): Record<string, unknown> {
  try {
    if (json.startsWith("{")) return JSON.parse(json);
  } catch {}
  throw createFormatError(file, "its header is not a JSON object");
}

function isCountArray(value: unknown): value is number[] {
  return Array.isArray(value) && value.every((count) => Number.isSafeInteger(count) && count >= 0);
}

export function createFormatError(file: string, reason: string): XinciError {
  return new XinciError(
    "SAFETENSORS_INVALID",
    `Invalid safetensors file ${file}: ${reason}. Restore or delete the file.`,
    {
      details: { file },
    },
  );
}
