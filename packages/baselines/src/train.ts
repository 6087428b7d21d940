export { meanModel } from "./words/means.ts";
export { trainAlacarte } from "./words/train-alacarte.ts";
export { trainEv20 } from "./words/train-ev20.ts";
export { trainMimic17 } from "./words/train-mimic17.ts";
export type { ContextOptions } from "./words/trained-model.ts";
