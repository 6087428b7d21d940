import type { Neighbour } from "@xinci/vectors";
import { checkLimit } from "./limits.ts";
import type { MemoryReservation } from "./memory-reservation.ts";

const FLOAT32_DIGITS = 9;

/** The estimated size of one vector component in each format. With `none`, the float32 is still held in memory. */
export const BYTES_PER_VALUE = { numbers: 13, base64: 6, none: 4, vec: 12, jsonl: 12, bin: 4, xv: 4 };
export const BYTES_PER_NEIGHBOUR = 60;

/** Rounds to the 9 significant digits that identify a float32. Unrounded, JSON would print 17. */
export function encodeNumbers(vector: Float32Array): number[] {
  return Array.from(vector, (value) => {
    const scale = 10 ** (FLOAT32_DIGITS - Math.ceil(Math.log10(Math.abs(value) || 1)));
    return Math.round(value * scale) / scale;
  });
}

export function encodeBase64({ buffer, byteOffset, byteLength }: Float32Array): string {
  return new Uint8Array(buffer, byteOffset, byteLength).toBase64();
}

/** Returns undefined unless `text` encodes exactly `dimension` finite values. */
export function decodeBase64(text: string, dimension: number): Float32Array | undefined {
  const bytes = Uint8Array.fromBase64(text);
  if (bytes.length !== dimension * Float32Array.BYTES_PER_ELEMENT) return undefined;
  const vector = new Float32Array(bytes.buffer, bytes.byteOffset, dimension);
  return vector.every(Number.isFinite) ? vector : undefined;
}

export function omitRowIndices(neighbours: readonly Neighbour[]): Omit<Neighbour, "index">[] {
  return neighbours.map(({ word, similarity }) => ({ word, similarity }));
}

export function reserveResponseBytes(reservation: MemoryReservation, estimatedByteCount: number): void {
  checkLimit("RESPONSE_SIZE_LIMIT", estimatedByteCount);
  reservation.reserve(estimatedByteCount);
}

export function createAttachmentHeaders(fileName: string): Record<string, string> {
  return {
    "content-type": "application/octet-stream",
    "content-disposition": `attachment; filename="${fileName}"`,
  };
}
