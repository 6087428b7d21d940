import { readFileSync } from "node:fs";

/** The exports of assembly/kernel.ts. Arrays are passed as byte offsets into the memory. */
export interface Kernel {
  computeNorms(rows: number, dimension: number, count: number, norms: number): void;
  multiplyRows(rows: number, dimension: number, count: number, vector: number, products: number): void;
  addRow(sum: number, vector: number, dimension: number, weight: number): void;
  centreRow(vector: number, dimension: number, norm: number, centre: number): number;
  quantiseRow(
    codes: number,
    scales: number,
    errors: number,
    stride: number,
    row: number,
    vector: number,
    norm: number,
    gain: number,
  ): void;
  scanRows(
    codes: number,
    scales: number,
    errors: number,
    stride: number,
    query: number,
    startRow: number,
    endRow: number,
    threshold: number,
    rows: number,
    estimates: number,
  ): number;
  gatherEstimates(
    codes: number,
    scales: number,
    stride: number,
    query: number,
    count: number,
    rows: number,
    estimates: number,
  ): void;
  setSigns(
    planes: number,
    planeBytes: number,
    stride: number,
    row: number,
    vector: number,
    norm: number,
    centre: number,
  ): void;
  transposeBits(start: number, vectorStride: number, count: number, setBytes: number): void;
  addPlanes(group: number, planeBytes: number, digits: number): void;
  subtractFromTotal(sums: number, blocks: number, total: number): void;
  listTopRows(sums: number, lines: number, size: number, targetCount: number, rows: number): number;
}

/** TypeScript declares WebAssembly only along with the DOM. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Memory: new (pages: { initial: number }) => { buffer: ArrayBuffer };
  Instance: new (module: object, imports: object) => { exports: Kernel };
};

const PAGE_BYTES = 65_536;
let compiledModule: object | undefined;

/** An instance of the kernel with a zeroed memory of its own. */
export function createKernel(byteLength: number): { kernel: Kernel; buffer: ArrayBuffer } {
  // This path is the same from src and from dist.
  compiledModule ??= new WebAssembly.Module(readFileSync(new URL("../dist/kernel.wasm", import.meta.url)));
  const memory = new WebAssembly.Memory({ initial: Math.ceil(byteLength / PAGE_BYTES) });
  return {
    kernel: new WebAssembly.Instance(compiledModule, { env: { memory } }).exports,
    buffer: memory.buffer,
  };
}

export function roundUpToMultiple(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

export function getEndOffset(view: ArrayBufferView): number {
  return view.byteOffset + view.byteLength;
}
