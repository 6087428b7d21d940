/** The vector that a method inferred for each word. A word that is absent or maps to undefined scores zero. */
export type InferredVectors = ReadonlyMap<string, Float32Array | undefined>;
