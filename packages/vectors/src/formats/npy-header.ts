// The header of NumPy's .npy format, as specified in numpy.lib.format.
import { quoteText, type ByteWindow } from "@xinci/io";
import { createInvalidTableError } from "../errors.ts";

export const NPY_MAGIC = "\x93NUMPY";
/** The magic, the version and a two-byte length. Versions 2 and 3 have a four-byte length. */
const PREFIX_BYTES = 10;
const ALIGNMENT = 64;
/** NumPy's own default limit. */
const MAX_HEADER_BYTES = 10_000;
const DTYPES = new Map([
  ["<f2", "F16"],
  ["<f4", "F32"],
  ["<f8", "F64"],
]);

/** Consumes the header. `dtype` is the safetensors name of the element type. */
export async function readNpyHeader(input: ByteWindow): Promise<{ dtype: string; shape: number[] }> {
  const bytes = await input.peek(MAX_HEADER_BYTES);
  const damagedError = createInvalidTableError("its NumPy header is damaged. Save or copy it again.");
  const start = bytes[NPY_MAGIC.length] === 1 ? PREFIX_BYTES : PREFIX_BYTES + 2;
  if (bytes.length < start) throw damagedError;
  const end = start + bytes.readUIntLE(PREFIX_BYTES - 2, start - PREFIX_BYTES + 2);
  const header = bytes.toString("latin1", start, end);
  const descr = /'descr':\s*'([^']*)'/.exec(header)?.[1];
  const fortranOrder = /'fortran_order':\s*(True|False)/.exec(header)?.[1];
  const shape = /'shape':\s*\(([\d\sL,]*)\)/.exec(header)?.[1];
  if (end > bytes.length || !header.endsWith("\n") || !descr || !fortranOrder || shape === undefined)
    throw damagedError;
  const dtype = DTYPES.get(descr);
  if (!dtype || fortranOrder === "True") {
    throw createInvalidTableError(
      `its values are ${dtype ? "in Fortran order" : `of type ${quoteText(descr)}`}. Save numpy.ascontiguousarray(array, dtype="<f4") instead.`,
    );
  }
  input.skip(end);
  return { dtype, shape: (shape.match(/\d+/g) ?? []).map(Number) };
}

/** The version 1.0 header of a float32 matrix in row-major order. */
export function encodeNpyHeader(shape: number[]): Buffer {
  const dictionary = `{'descr': '<f4', 'fortran_order': False, 'shape': (${shape.join(", ")}), }`;
  const padding = " ".repeat(-(PREFIX_BYTES + dictionary.length + 1) & (ALIGNMENT - 1));
  const bytes = Buffer.from(`${NPY_MAGIC}\x01\0\0\0${dictionary}${padding}\n`, "latin1");
  bytes.writeUInt16LE(bytes.length - PREFIX_BYTES, PREFIX_BYTES - 2);
  return bytes;
}
