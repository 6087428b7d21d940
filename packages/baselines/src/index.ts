export { loadModel } from "./words/load-model.ts";
export { characterMean, definitionMean } from "./words/means.ts";
export { methods } from "./words/methods.ts";
