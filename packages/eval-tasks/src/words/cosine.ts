import { dot, norm } from "@xinci/vectors";

/** 0 if either vector is missing or zero. */
export function computeCosine(a: Float32Array | undefined, b: Float32Array | undefined): number {
  return a && b ? dot(a, b) / (norm(a) * norm(b)) || 0 : 0;
}
