import {
  createFloatArray,
  mapValues,
  type Arrays,
  type Initialiser,
  type Network,
  type Ops,
  type Outputs,
  type Tensor,
} from "../ops.ts";
import { Executor, type LossOps } from "./executor.ts";
import { withKernels, type Handle, type Kernels } from "./kernels.ts";
import type { Tape } from "./tape.ts";

/** Additional operations for a network that is never exported. Tensor values are readable, for control flow. */
export interface EagerOps extends LossOps {
  readonly kernels: Kernels;
  readonly tape: Tape;
  /**
   * Selects distinct rows of a large matrix, at most once per batch. A step updates only those rows and their
   * moments (lazy Adam), so its cost is independent of the size of the matrix.
   */
  gatherParameterRows(name: string, shape: readonly number[], initialiser: Initialiser, rows: Tensor): Tensor;
  getShape(x: Tensor): readonly number[];
  /** The result is detached from the gradient tape. */
  readValues(x: Tensor): Float32Array;
  readIntegers(x: Tensor): Int32Array;
}

export class EagerExecutor extends Executor implements EagerOps {
  /** The argument `rows` of each call of `gatherParameterRows`, by parameter name. */
  readonly selectedRows = new Map<string, Handle>();

  gatherParameterRows(
    name: string,
    _shape: readonly number[],
    _initialiser: Initialiser,
    rows: Handle,
  ): Handle {
    if (this.parameters.has(name))
      throw new Error(`Parameter "${name}" was read twice. Select all its rows in one call.`);
    this.selectedRows.set(name, rows);
    return this.parameter(name);
  }

  getShape = ({ shape }: Handle) => shape;
  readValues = (x: Handle) => this.kernels.download(x).data;
  readIntegers = (x: Handle) => this.kernels.downloadIntegers(x);
}

/**
 * Creates a network that a `Learner` can train and run, but that cannot be exported to ONNX. Its parameters
 * are discovered by running `forward` once on `example`.
 */
export function createEagerNetwork<Input extends string, Output extends string = never>(
  example: Arrays<Input>,
  forward: (ops: EagerOps, inputs: Record<Input, Tensor>) => Outputs<NoInfer<Output>, Tensor>,
  outputs?: readonly Output[],
): Network<Input, NoInfer<Output>> {
  const declareParameters = (tracer: Ops) =>
    withKernels((kernels) => {
      const ops: EagerOps = new EagerExecutor(kernels, { readParameter: () => kernels.getScalar(0) });
      ops.parameter = (name, shape, initialiser) => {
        tracer.parameter(name, shape, initialiser);
        return ops.constant(createFloatArray(...shape));
      };
      ops.gatherParameterRows = (name, shape, initialiser, rows) =>
        ops.gather(ops.parameter(name, shape, initialiser), rows);
      return forward(
        ops,
        mapValues(example, (array) => ops.constant(array)),
      );
    });
  return {
    inputs: mapValues(example, ({ shape, data }) => ({
      type: data instanceof Int32Array ? "int" : "float",
      shape,
    })),
    outputs,
    forward: (ops, inputs) => (ops instanceof EagerExecutor ? forward(ops, inputs) : declareParameters(ops)),
  };
}
