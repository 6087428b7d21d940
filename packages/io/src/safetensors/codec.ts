import { wrapReadError } from "../errors.ts";
import { decodeFloats, getDtype, viewBytes, type TensorData } from "./dtypes.ts";
import { computeByteLength, encodeSafetensorsHeader, parseDataOffset, parseHeader } from "./header.ts";

export interface FloatTensor {
  shape: number[];
  data: Float32Array;
}

/** Encodes tensors in memory. Each one's dtype follows from the type of its array. */
export function encodeSafetensors(
  weights: ReadonlyMap<string, { shape: readonly number[]; data: TensorData }>,
  metadata?: Record<string, string>,
): Buffer {
  const tensors = Array.from(weights, ([name, { shape, data }]) => {
    return { name, shape, dtype: getDtype(data), byteLength: data.byteLength, bytes: viewBytes(data) };
  });
  return Buffer.concat([encodeSafetensorsHeader(tensors, metadata), ...tensors.map(({ bytes }) => bytes)]);
}

/** Decodes every tensor to float32. `file` names the bytes in errors. */
export function decodeSafetensors(
  bytes: Buffer,
  file: string,
): { weights: Map<string, FloatTensor>; metadata: Record<string, string> } {
  const dataOffset = parseDataOffset(bytes, bytes.length, file);
  const { tensors, metadata } = parseHeader(bytes.subarray(0, dataOffset), bytes.length, file);
  const weights = new Map<string, FloatTensor>();
  try {
    for (const [name, { dtype, shape, byteOffset, byteLength }] of tensors) {
      weights.set(name, {
        shape,
        data: decodeFloats(bytes.subarray(byteOffset, byteOffset + byteLength), dtype),
      });
    }
  } catch (error) {
    throw wrapReadError(file, error);
  }
  return { weights, metadata };
}

export interface StreamedTensor {
  name: string;
  dtype: string;
  shape: readonly number[];
  /** Needed only for a dtype that cannot be converted, such as F8_E4M3. */
  byteLength?: number;
  chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
}

/** Yields the bytes of a safetensors file, consuming each tensor's `chunks` lazily and in order. */
export async function* streamSafetensors(
  tensors: readonly StreamedTensor[],
  metadata?: Record<string, string>,
): AsyncGenerator<Uint8Array> {
  const sizedTensors = tensors.map((tensor) => {
    const byteLength = computeByteLength(tensor.dtype, tensor.shape) ?? tensor.byteLength;
    if (byteLength === undefined)
      throw new TypeError(`Tensor "${tensor.name}" of dtype ${tensor.dtype} needs byteLength.`);
    return { ...tensor, byteLength };
  });
  yield encodeSafetensorsHeader(sizedTensors, metadata);
  for (const { name, byteLength, chunks } of sizedTensors) {
    let actualBytes = 0;
    for await (const chunk of chunks) {
      actualBytes += chunk.length;
      yield chunk;
    }
    if (actualBytes !== byteLength) {
      throw new RangeError(`Tensor "${name}" needs ${byteLength} bytes, but its chunks had ${actualBytes}.`);
    }
  }
}
