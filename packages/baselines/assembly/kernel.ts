// AssemblyScript. Each thread has its own instance over one shared memory: see src/tables/training/kernel.ts.
// Loops over a vector are do-while: V8 sinks pure computations that only a `for` body uses, such as a sigmoid, into that body.
export * from "./settings";
export { seedRandom } from "./random";
export { trainCbow as cbow } from "./cbow";
export { trainGlove as glove } from "./glove";
export { trainSent2vec as sent2vec } from "./sent2vec";
export { trainSkipGram as skipGram } from "./skip-gram";
