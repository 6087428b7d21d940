import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { XinciError } from "@xinci/io";
import type { FloatArray, NdArray, Tensor } from "../ops.ts";
import { checkTrainingPlatform, findTensorFlow } from "./tensorflow/locate.ts";

/** TensorFlow's `TF_DataType` codes. */
export const FLOAT = 1;
const INT = 3;
const BFLOAT16 = 14;

/** A tensor in TensorFlow's memory, valid until it is freed. */
export interface Handle extends Tensor {
  id: number;
  shape: number[];
  dtype: number;
}

type Attribute =
  string | number | boolean | { float: number } | { type: number } | { shape: readonly number[] };
type Attributes = Record<string, Attribute>;

interface Binding {
  createTensor(shape: readonly number[], dtype: number, data: NdArray["data"]): number;
  deleteTensor(id: number): void;
  tensorDataSync<Data = Float32Array>(id: number): Data;
  executeOp(name: string, attributes: EncodedAttribute[], inputs: number[], outputCount: number): Handle[];
  isUsingGpuDevice(): boolean;
}

interface EncodedAttribute {
  name: string;
  /** A `TF_AttrType` code. */
  type: number;
  value: unknown;
}

let loadedBinding: Binding | undefined;

/** Loads only the native binding: the JavaScript layer exposes no fused kernels and takes a second to load. */
function loadBinding(): Binding {
  if (loadedBinding) return loadedBinding;
  const files = findTensorFlow();
  if (!files) {
    checkTrainingPlatform();
    throw new XinciError(
      "TENSORFLOW_NOT_INSTALLED",
      "Training needs TensorFlow. Install it with `xinci-train setup` (in a clone: `npm run setup:train`).",
    );
  }
  process.env.TF_CPP_MIN_LOG_LEVEL ??= "3";
  try {
    return (loadedBinding = createRequire(import.meta.url)(files.binding) as Binding);
  } catch (cause) {
    throw new XinciError(
      "TENSORFLOW_UNAVAILABLE",
      `TensorFlow failed to load: ${(cause as Error).message}. A program that trains must call ` +
        "relaunchForTensorFlow() first; if it does, run `xinci-train setup` to check the installation.",
      { details: { file: files.binding }, cause },
    );
  }
}

function encodeAttribute([name, value]: [string, Attribute]): EncodedAttribute {
  if (typeof value === "string") return { name, type: 0, value };
  if (typeof value === "number") return { name, type: 1, value };
  if (typeof value === "boolean") return { name, type: 3, value };
  if ("float" in value) return { name, type: 2, value: value.float };
  if ("type" in value) return { name, type: 4, value: value.type };
  return { name, type: 5, value: value.shape };
}

let liveTensorCount = 0;

export function countLiveTensors(): number {
  return liveTensorCount;
}

export function getDeviceName(): "GPU" | "CPU" {
  return loadBinding().isUsingGpuDevice() ? "GPU" : "CPU";
}

/** With "bfloat16", large matrix products round their operands to it; all else stays float32. */
export type Precision = "float32" | "bfloat16";

/** bfloat16 where the processor multiplies it natively; elsewhere it would be slower. */
export function getFastestPrecision(): Precision {
  const cpuInfo =
    getDeviceName() === "CPU" && existsSync("/proc/cpuinfo") ? readFileSync("/proc/cpuinfo", "utf8") : "";
  return cpuInfo.includes("avx512_bf16") ? "bfloat16" : "float32";
}

/** Below this row or column count, the cast costs more time than the bfloat16 product saves. */
const MIN_BFLOAT16_SIZE = 96;
/** The left matrix may have fewer rows: an LSTM's weights are converted once, and multiplied at every step. */
const MIN_BFLOAT16_ROW_COUNT = 16;

/** Runs TensorFlow's kernels, and owns what they return until `release`. */
export class Kernels {
  readonly #binding = loadBinding();
  readonly #owned = new Set<Handle>();
  readonly #constants = new Map<string, Handle>();
  /** The tensors created so far in the innermost `runInScope`. */
  #scopeTensors: Handle[] | undefined;

  readonly #precision: Precision;
  /** Cached, because the backward pass multiplies the same tensors as the forward pass. */
  readonly #bfloat16Copies = new Map<Handle, Handle>();

  constructor(precision: Precision = "float32") {
    this.#precision = precision;
  }

  /** TensorFlow may use `data` without copying it, so the caller must not modify it afterwards. */
  upload({ shape, data }: NdArray): Handle {
    const dtype = data instanceof Int32Array ? INT : FLOAT;
    return this.#track({ id: this.#binding.createTensor(shape, dtype, data), shape: [...shape], dtype });
  }

  download({ id, shape }: Handle): FloatArray {
    return { shape, data: this.#binding.tensorDataSync(id) };
  }

  downloadIntegers({ id }: Handle): Int32Array {
    return this.#binding.tensorDataSync<Int32Array>(id);
  }

  getScalar(value: number): Handle {
    return this.#getConstant(`float ${value}`, () => ({ shape: [], data: Float32Array.of(value) }));
  }

  getInteger(value: number): Handle {
    return this.#getConstant(`int ${value}`, () => ({ shape: [], data: Int32Array.of(value) }));
  }

  getIntegers(values: readonly number[]): Handle {
    return this.#getConstant(values.join(), () => ({
      shape: [values.length],
      data: Int32Array.from(values),
    }));
  }

  run(kernel: string, inputs: readonly Handle[], attributes: Attributes = {}): Handle {
    return this.runMany(kernel, inputs, 1, attributes)[0];
  }

  runMany(
    kernel: string,
    inputs: readonly Handle[],
    outputCount: number,
    attributes: Attributes = {},
  ): Handle[] {
    const ids = inputs.map(({ id }) => id);
    const results = this.#binding.executeOp(
      kernel,
      Object.entries(attributes).map(encodeAttribute),
      ids,
      outputCount,
    );
    return results.map((handle) => this.#track(handle));
  }

  reshape(x: Handle, shape: readonly number[]): Handle {
    return x.shape.join() === shape.join() ? x : this.run("Reshape", [x, this.getIntegers(shape)]);
  }

  /** Uses BatchMatMulV2 even at rank 2: on some AVX-512 processors, the oneDNN routine of MatMul overruns a buffer. */
  multiplyMatrices(a: Handle, b: Handle, transposeA = false, transposeB = false): Handle {
    const attributes = { adj_x: transposeA, adj_y: transposeB };
    const isSmall =
      Math.min(...b.shape.slice(-2)) < MIN_BFLOAT16_SIZE ||
      a.shape.at(transposeA ? -1 : -2)! < MIN_BFLOAT16_ROW_COUNT;
    if (this.#precision === "float32" || isSmall) return this.run("BatchMatMulV2", [a, b], attributes);
    const bfloat16Tensor = this.run(
      "BatchMatMulV2",
      [this.#castToBfloat16(a), this.#castToBfloat16(b)],
      attributes,
    );
    const product = this.run("Cast", [bfloat16Tensor], { DstT: { type: FLOAT } });
    this.free([bfloat16Tensor]);
    return product;
  }

  sum(x: Handle, axes: readonly number[]): Handle {
    return this.run("Sum", [x, this.getIntegers(axes)], { keep_dims: true });
  }

  gather(rows: Handle, indices: Handle): Handle {
    return this.run("GatherV2", [rows, indices, this.getInteger(0)]);
  }

  slice(x: Handle, begin: readonly number[], size: readonly number[]): Handle {
    return this.run("Slice", [x, this.getIntegers(begin), this.getIntegers(size)]);
  }

  concat(parts: readonly Handle[], axis: number): Handle {
    if (parts.length === 1) return parts[0];
    return this.run("ConcatV2", [...parts, this.getInteger(axis)], {
      N: parts.length,
      T: { type: parts[0].dtype },
    });
  }

  /** Frees tensors before `release`, so that the next kernel reuses memory that is still in the CPU cache. */
  free(handles: Iterable<Handle>): void {
    for (const handle of handles) {
      if (!this.#owned.delete(handle)) continue;
      this.#binding.deleteTensor(handle.id);
      liveTensorCount--;
      const bfloat16Tensor = this.#bfloat16Copies.get(handle);
      if (this.#bfloat16Copies.delete(handle)) this.free([bfloat16Tensor!]);
    }
  }

  /** Runs `callback`, then frees the tensors that it created and did not return. */
  runInScope<Result extends readonly (Handle | undefined)[]>(callback: () => Result): Result {
    const outerTensors = this.#scopeTensors;
    const created: Handle[] = (this.#scopeTensors = []);
    const result = callback();
    this.#scopeTensors = outerTensors;
    this.free(created.filter((handle) => !result.includes(handle)));
    outerTensors?.push(...created.filter((handle) => result.includes(handle)));
    return result;
  }

  release(): void {
    this.free(this.#owned);
    this.#constants.clear();
  }

  #castToBfloat16(x: Handle): Handle {
    let bfloat16Tensor = this.#bfloat16Copies.get(x);
    if (!bfloat16Tensor) {
      this.#bfloat16Copies.set(x, (bfloat16Tensor = this.run("Cast", [x], { DstT: { type: BFLOAT16 } })));
      // The copy is freed with its source, not with the current scope.
      this.#scopeTensors?.pop();
    }
    return bfloat16Tensor;
  }

  #track(handle: Handle): Handle {
    this.#owned.add(handle);
    this.#scopeTensors?.push(handle);
    liveTensorCount++;
    return handle;
  }

  #getConstant(key: string, createArray: () => NdArray): Handle {
    let handle = this.#constants.get(key);
    if (!handle || !this.#owned.has(handle)) this.#constants.set(key, (handle = this.upload(createArray())));
    return handle;
  }
}

export function withKernels<Result>(callback: (kernels: Kernels) => Result, precision?: Precision): Result {
  const kernels = new Kernels(precision);
  try {
    return callback(kernels);
  } finally {
    kernels.release();
  }
}
