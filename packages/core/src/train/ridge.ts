import { createFloatArray, type FloatArray } from "../ops.ts";
import { FLOAT, withKernels, type Handle } from "./kernels.ts";

const DOUBLE = 2;

/** The matrix W that minimises ‖inputs · W − targets‖² + l2 ‖W‖². */
export function fitRidge(inputs: FloatArray, targets: FloatArray, l2: number): FloatArray {
  const width = inputs.shape[1];
  const penalty = createFloatArray(width, width);
  for (let index = 0; index < width; index++) penalty.data[index * (width + 1)] = l2;
  return withKernels((kernels) => {
    const cast = (tensor: Handle, type: number) => kernels.run("Cast", [tensor], { DstT: { type } });
    const x = kernels.upload(inputs);
    const gram = kernels.run("AddV2", [
      cast(kernels.multiplyMatrices(x, x, true), DOUBLE),
      cast(kernels.upload(penalty), DOUBLE),
    ]);
    const crossMoments = cast(kernels.multiplyMatrices(x, kernels.upload(targets), true), DOUBLE);
    return kernels.download(cast(kernels.run("MatrixSolve", [gram, crossMoments]), FLOAT));
  });
}
