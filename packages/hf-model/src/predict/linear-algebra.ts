import { openOnnx, unstackRows, type FloatArray, type Network, type Ops, type Tensor } from "@xinci/core";
import { exportOnnx } from "@xinci/core/onnx";
import { addScaled, computeMeanVector, dot, scaleToNorm } from "@xinci/lexicon";
import { CholeskyDecomposition, Matrix } from "ml-matrix";

/** Compiles a function of float matrices for ONNX Runtime, whose matrix products are far faster than JavaScript's. */
export async function compileMatrixFunction<Input extends string>(
  names: readonly Input[],
  forward: (ops: Ops, inputs: Record<Input, Tensor>) => Tensor,
): Promise<(inputs: Record<Input, FloatArray>) => Promise<FloatArray>> {
  const specs = names.map((name) => [name, { type: "float", shape: [`${name}Rows`, `${name}Columns`] }]);
  const network: Network<Input> = { inputs: Object.fromEntries(specs), forward };
  return openOnnx(exportOnnx(network, new Map()));
}

/** Solves (gram + l2 I) x = rightHandSide. */
export function solveRegularized(gram: FloatArray, rightHandSide: FloatArray, l2: number): FloatArray {
  const [size] = gram.shape;
  const matrix = new Matrix(unstackRows(gram));
  // Rounding can make a computed Gram matrix slightly asymmetric, which the decomposition rejects.
  const symmetric = matrix
    .add(matrix.transpose())
    .div(2)
    .add(Matrix.eye(size, size, l2));
  const solution = new CholeskyDecomposition(symmetric).solve(new Matrix(unstackRows(rightHandSide)));
  return { shape: rightHandSide.shape, data: Float32Array.from(solution.to1DArray()) };
}

/** The matrix W that minimises ‖inputs W − targets‖² + l2 ‖W‖². */
export async function fitRidge(inputs: FloatArray, targets: FloatArray, l2: number): Promise<FloatArray> {
  const multiplyTransposed = await compileMatrixFunction(["a", "b"], (ops, { a, b }) =>
    ops.matMul(ops.transpose(a, [1, 0]), b),
  );
  return solveRegularized(
    await multiplyTransposed({ a: inputs, b: inputs }),
    await multiplyTransposed({ a: inputs, b: targets }),
    l2,
  );
}

export function computeCosineDistance(a: Float32Array, b: Float32Array): number {
  return 1 - dot(scaleToNorm(a), scaleToNorm(b));
}

/** Returns a function that subtracts the mean of `sample` from a vector and scales the result to unit norm. */
export function createCentringNormalizer(
  sample: readonly Float32Array[],
): (vector: Float32Array) => Float32Array {
  const mean = computeMeanVector(sample);
  return (vector) => scaleToNorm(addScaled(vector.slice(), mean, -1));
}
