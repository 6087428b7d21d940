import { XinciError } from "../errors.ts";

/** The typed array that holds each dtype's elements. BF16 is held as bit patterns. */
const ARRAY_TYPES = {
  F64: Float64Array,
  F32: Float32Array,
  F16: Float16Array,
  I64: BigInt64Array,
  U64: BigUint64Array,
  I32: Int32Array,
  U32: Uint32Array,
  I16: Int16Array,
  U16: Uint16Array,
  I8: Int8Array,
  U8: Uint8Array,
  BF16: Uint16Array,
  BOOL: Uint8Array,
};

export type TensorData = InstanceType<(typeof ARRAY_TYPES)[keyof typeof ARRAY_TYPES]> | Float32Array;

function getArrayType(dtype: string): (typeof ARRAY_TYPES)[keyof typeof ARRAY_TYPES] | undefined {
  return Object.hasOwn(ARRAY_TYPES, dtype) ? ARRAY_TYPES[dtype as keyof typeof ARRAY_TYPES] : undefined;
}

/** Undefined for a dtype that can be copied but not converted, such as F8_E4M3. */
export function getBytesPerElement(dtype: string): number | undefined {
  return getArrayType(dtype)?.BYTES_PER_ELEMENT;
}

export function getDtype(data: TensorData): string {
  return Object.entries(ARRAY_TYPES).find(([, ArrayType]) => data instanceof ArrayType)![0];
}

/** A view of a typed array's memory. */
export function viewBytes({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** Converts little-endian elements of `dtype` to a new float32 array. */
export function decodeFloats(bytes: Uint8Array, dtype: string): Float32Array<ArrayBuffer> {
  const ArrayType = getArrayType(dtype);
  if (!ArrayType) throw createDtypeError(dtype, Object.keys(ARRAY_TYPES));
  // The copy aligns the elements.
  const elements = new ArrayType(new Uint8Array(bytes).buffer);
  if (elements instanceof Float32Array) return elements;
  if (elements instanceof BigInt64Array || elements instanceof BigUint64Array) {
    return Float32Array.from(elements.values(), Number);
  }
  if (dtype !== "BF16") return new Float32Array(elements);
  const bits = new Uint32Array(elements.length);
  for (let index = 0; index < bits.length; index++) bits[index] = elements[index] << 16;
  return new Float32Array(bits.buffer);
}

/** Converts values to new little-endian elements of a floating-point `dtype`, rounding to nearest, ties to even. */
export function encodeFloats(values: ArrayLike<number>, dtype: string): Uint8Array {
  if (dtype === "F64" || dtype === "F32" || dtype === "F16") return viewBytes(new ARRAY_TYPES[dtype](values));
  if (dtype !== "BF16") throw createDtypeError(dtype, ["F64", "F32", "F16", "BF16"]);
  const quietNaN = 0x7fc0;
  const bits = new Uint32Array(new Float32Array(values).buffer);
  const rounded = new Uint16Array(bits.length);
  for (let index = 0; index < bits.length; index++) {
    const roundingBias = 0x7fff + ((bits[index] >>> 16) & 1);
    rounded[index] = Number.isNaN(values[index]) ? quietNaN : (bits[index] + roundingBias) >>> 16;
  }
  return viewBytes(rounded);
}

function createDtypeError(dtype: string, supported: string[]): XinciError {
  return new XinciError(
    "SAFETENSORS_DTYPE",
    `the dtype ${dtype} is not supported. Convert the tensor to one of ${supported.join(", ")}.`,
    { details: { dtype } },
  );
}
