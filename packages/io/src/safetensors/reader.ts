import { open, type FileHandle } from "node:fs/promises";
import { wrapReadError, XinciError } from "../errors.ts";
import type { FloatTensor } from "./codec.ts";
import { decodeFloats } from "./dtypes.ts";
import {
  createFormatError,
  LENGTH_PREFIX_BYTES,
  parseDataOffset,
  parseHeader,
  type SafetensorsHeader,
  type TensorInfo,
} from "./header.ts";

/** A range along a tensor's first axis; `endRow` is exclusive. The default is the entire tensor. */
export interface RowRange {
  startRow?: number;
  endRow?: number;
}

/** A multiple of every element size. */
const CHUNK_BYTES = 8 * 2 ** 20;

/** Random access to a safetensors file. Opening it reads and validates only the header. */
export class SafetensorsReader implements SafetensorsHeader {
  readonly path: string;
  readonly tensors: Map<string, TensorInfo>;
  readonly metadata: Record<string, string>;
  readonly #file: FileHandle;

  private constructor(path: string, file: FileHandle, header: SafetensorsHeader) {
    this.path = path;
    this.#file = file;
    this.tensors = header.tensors;
    this.metadata = header.metadata;
  }

  static async open(path: string): Promise<SafetensorsReader> {
    let file: FileHandle | undefined;
    try {
      file = await open(path);
      const { size } = await file.stat();
      const prefix = await readExactly(path, file, 0, Math.min(size, LENGTH_PREFIX_BYTES));
      const headerBytes = await readExactly(path, file, 0, parseDataOffset(prefix, size, path));
      return new SafetensorsReader(path, file, parseHeader(headerBytes, size, path));
    } catch (error) {
      await file?.close();
      throw wrapReadError(path, error);
    }
  }

  /** Yields a tensor's stored bytes in chunks that the caller may keep or modify. */
  async *streamBytes(name: string, rows: RowRange = {}): AsyncGenerator<Buffer> {
    const { byteOffset, byteLength } = this.#selectRows(name, rows);
    try {
      for (let position = 0; position < byteLength; position += CHUNK_BYTES) {
        yield await readExactly(
          this.path,
          this.#file,
          byteOffset + position,
          Math.min(CHUNK_BYTES, byteLength - position),
        );
      }
    } catch (error) {
      throw wrapReadError(this.path, error);
    }
  }

  /** Reads a tensor as float32. The result's shape is that of the selected rows. */
  async readFloats(name: string, rows: RowRange = {}): Promise<FloatTensor> {
    const { dtype, shape } = this.#selectRows(name, rows);
    const data = new Float32Array(shape.reduce((product, size) => product * size, 1));
    let offset = 0;
    try {
      for await (const chunk of this.streamBytes(name, rows)) {
        const values = decodeFloats(chunk, dtype);
        data.set(values, offset);
        offset += values.length;
      }
    } catch (error) {
      throw wrapReadError(this.path, error);
    }
    return { shape, data };
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#file.close();
  }

  #selectRows(name: string, rows: RowRange): TensorInfo {
    const tensor = this.tensors.get(name);
    if (!tensor) {
      throw new XinciError("SAFETENSORS_TENSOR_MISSING", `${this.path} has no tensor "${name}".`, {
        details: { file: this.path, tensor: name },
      });
    }
    const [rowCount = 1, ...rowShape] = tensor.shape;
    const { startRow = 0, endRow = rowCount } = rows;
    if (startRow === 0 && endRow === rowCount) return tensor;
    if (!(0 <= startRow && startRow <= endRow && endRow <= rowCount)) {
      throw new RangeError(
        `Rows ${startRow} to ${endRow} are outside the ${rowCount} rows of tensor "${name}".`,
      );
    }
    const rowBytes = tensor.byteLength / rowCount;
    return {
      dtype: tensor.dtype,
      shape: [endRow - startRow, ...rowShape],
      byteOffset: tensor.byteOffset + startRow * rowBytes,
      byteLength: (endRow - startRow) * rowBytes,
    };
  }
}

async function readExactly(
  path: string,
  file: FileHandle,
  position: number,
  length: number,
): Promise<Buffer> {
  const bytes = Buffer.allocUnsafeSlow(length);
  for (let offset = 0; offset < length;) {
    const { bytesRead } = await file.read(bytes, offset, length - offset, position + offset);
    if (bytesRead === 0) throw createFormatError(path, "it was truncated while being read");
    offset += bytesRead;
  }
  return bytes;
}
