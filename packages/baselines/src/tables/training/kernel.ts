import { readFileSync } from "node:fs";

export type Architecture = "skipGram" | "cbow" | "sent2vec" | "glove";

/** The globals that assembly/settings.ts documents, except `rate`. */
export type KernelSettings = Record<
  | ("vectorBytes" | "rowStride" | "wordCount" | "window" | "negatives" | "listsPerWord")
  | ("inputs" | "outputs" | "keepProbabilities" | "aliasTable" | "listStarts" | "listItems")
  | ("batch" | "negativeBuffer" | "outputRows" | "inputRows" | "scratch"),
  number
>;

export interface Memory {
  buffer: SharedArrayBuffer;
}

/** The data passed to a worker thread. */
export interface ThreadSetup {
  architecture: Architecture;
  memory: Memory;
  settings: KernelSettings;
}

export interface Step {
  batch: Int32Array;
  rate: number;
  seed: number;
}

type Exports = Record<Architecture | "seedRandom", (value: number) => void> &
  Record<string, { value: number }>;

/** TypeScript declares WebAssembly only along with the DOM. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Memory: new (pages: { initial: number; maximum: number; shared: true }) => Memory;
  Instance: new (module: object, imports: object) => { exports: Exports };
};

/** The kernel keeps its constants in the first page. */
export const PAGE_BYTES = 65_536;

export function createMemory(bytes: number): Memory {
  const pages = Math.ceil(bytes / PAGE_BYTES);
  return new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true });
}

/** An instance of assembly/kernel.ts, as a function that takes one step. */
export function startKernel({ architecture, memory, settings }: ThreadSetup): (step: Step) => void {
  // This path is the same from src and from dist.
  const module = new WebAssembly.Module(
    readFileSync(new URL("../../../dist/tables/kernel.wasm", import.meta.url)),
  );
  const { exports } = new WebAssembly.Instance(module, { env: { memory } });
  for (const [name, value] of Object.entries(settings)) exports[name].value = value;
  return ({ batch, rate, seed }) => {
    new Int32Array(memory.buffer, settings.batch, batch.length).set(batch);
    exports.rate.value = rate;
    exports.seedRandom(seed);
    exports[architecture](batch.length);
  };
}
