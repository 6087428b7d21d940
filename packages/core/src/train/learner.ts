import {
  createFloatArray,
  mapValues,
  type Arrays,
  type FloatArray,
  type Network,
  type Outputs,
  type Tensor,
  type Weights,
} from "../ops.ts";
import type { Random } from "../random.ts";
import { EagerExecutor, type EagerOps } from "./eager.ts";
import { Kernels, withKernels, type Handle, type Precision } from "./kernels.ts";
import { assignVariable, createVariable, readVariable, updateRows } from "./variables.ts";

/** The network's inputs for one batch, and the loss of its output. */
export interface Batch<Input extends string = string, Output extends string = never> {
  inputs: Arrays<Input>;
  loss(ops: EagerOps, output: Outputs<Output, Tensor>): Tensor;
}

interface StepOptions {
  /** Counted from 1. */
  step: number;
  learningRate: number;
  /** λ of the penalty λ‖θ‖². */
  l2?: number;
  /** Clips the global norm of the gradients. The default is 1; `Infinity` disables clipping. */
  maxGradientNorm?: number;
  precision?: Precision;
  random: Random;
}

const BETA_1 = 0.9;
const BETA_2 = 0.999;
const EPSILON = 1e-8;
const MOMENT_PREFIXES = ["adam.mean/", "adam.variance/"];

/** A network's weights and Adam's moments, held in TensorFlow and updated in place. */
export class Learner<Input extends string, Output extends string = never> {
  readonly #network: Network<Input, Output>;
  readonly #names: string[];
  readonly #variableOwner = new Kernels();
  readonly #variables = new Map<string, Handle>();

  /** `state` is a network's weights, or what `getState()` returned. */
  constructor(network: Network<Input, Output>, state: Weights) {
    this.#network = network;
    this.#names = [...state.keys()].filter(
      (name) => !MOMENT_PREFIXES.some((prefix) => name.startsWith(prefix)),
    );
    for (const name of this.#names) {
      const { shape } = state.get(name)!;
      for (const key of [name, ...MOMENT_PREFIXES.map((prefix) => prefix + name)]) {
        const variable = createVariable(this.#variableOwner, shape);
        withKernels((kernels) =>
          assignVariable(
            kernels,
            variable,
            kernels.run("DeepCopy", [kernels.upload(state.get(key) ?? createFloatArray(...shape))]),
          ),
        );
        this.#variables.set(key, variable);
      }
    }
  }

  readonly predict = async (inputs: Arrays<Input>): Promise<Outputs<Output, FloatArray>> =>
    withKernels((kernels) => {
      const { output } = this.#forward(kernels, inputs);
      const result = this.#network.outputs
        ? mapValues(output as Record<Output, Handle>, (handle) => kernels.download(handle))
        : kernels.download(output as Handle);
      return result as Outputs<Output, FloatArray>;
    });

  /** Computes the loss and gradients without dropout or an update. Gradients of `gatherParameterRows` cover those rows. */
  differentiate(batch: Batch<Input, Output>): { loss: number; gradients: Weights } {
    return withKernels((kernels) => {
      const { loss, parameters } = this.#backward(kernels, batch);
      return {
        loss,
        gradients: new Map(parameters.map(({ name, gradient }) => [name, kernels.download(gradient)])),
      };
    });
  }

  /**
   * Takes one Adam step and returns the loss. Returns NaN and updates nothing if the loss or a gradient is
   * not finite.
   */
  step(
    batch: Batch<Input, Output>,
    { step, learningRate, l2 = 0, maxGradientNorm = 1, precision, random }: StepOptions,
  ): number {
    return withKernels((kernels) => {
      const { loss, parameters } = this.#backward(kernels, batch, random);
      const halfSquaredNorms = parameters.map(
        ({ gradient }) => kernels.download(kernels.run("L2Loss", [gradient])).data[0],
      );
      const norm = Math.sqrt(2 * halfSquaredNorms.reduce((total, value) => total + value, 0));
      if (!Number.isFinite(loss + norm)) return NaN;

      const hyperparameters = [BETA_1 ** step, BETA_2 ** step, learningRate, BETA_1, BETA_2, EPSILON].map(
        (value) => kernels.getScalar(value),
      );
      for (const { name, value, gradient, rows } of parameters) {
        const [totalGradient] = kernels.runInScope(() => {
          const scaleTensor = (tensor: Handle, factor: number) =>
            kernels.run("Mul", [tensor, kernels.getScalar(factor)]);
          const clipped = norm > maxGradientNorm ? scaleTensor(gradient, maxGradientNorm / norm) : gradient;
          return [l2 > 0 ? kernels.run("AddV2", [clipped, scaleTensor(value, 2 * l2)]) : clipped];
        });
        // An update copies the variable if a tensor read from it is still allocated.
        kernels.free([value]);
        const variables = ["", ...MOMENT_PREFIXES].map((prefix) => this.#variables.get(prefix + name)!);
        const update = (targets: Handle[]) =>
          kernels.runMany("ResourceApplyAdam", [...targets, ...hyperparameters, totalGradient], 0);
        if (rows) updateRows(kernels, variables, rows, update);
        else update(variables);
      }
      return loss;
    }, precision);
  }

  getWeights(): Weights {
    return this.#download(this.#names);
  }

  /** The weights and the optimiser's moments, which suffice to resume training. */
  getState(): Weights {
    return this.#download([...this.#variables.keys()]);
  }

  dispose(): void {
    this.#variableOwner.release();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #readVariable(kernels: Kernels, name: string, rows?: Handle): Handle {
    const variable = this.#variables.get(name);
    if (!variable) throw new Error(`Parameter "${name}" is missing from the weights.`);
    return readVariable(kernels, variable, rows);
  }

  #download(names: string[]): Weights {
    return withKernels(
      (kernels) => new Map(names.map((name) => [name, kernels.download(this.#readVariable(kernels, name))])),
    );
  }

  #forward(
    kernels: Kernels,
    inputs: Arrays<Input>,
    random?: Random,
  ): { ops: EagerExecutor; output: Outputs<Output, Tensor> } {
    const readParameter = (name: string): Handle =>
      this.#readVariable(kernels, name, ops.selectedRows.get(name));
    const ops = new EagerExecutor(kernels, { readParameter, random });
    const tensors = mapValues(inputs, (array) => ops.constant(array));
    return { ops, output: this.#network.forward(ops, tensors) };
  }

  #backward(kernels: Kernels, batch: Batch<Input, Output>, random?: Random) {
    const { ops, output } = this.#forward(kernels, batch.inputs, random);
    const lossTensor = batch.loss(ops, output) as Handle;
    const loss = kernels.download(lossTensor).data[0];
    const gradients = ops.tape.computeGradients(kernels, lossTensor);
    const parameters = [...ops.parameters].flatMap(([name, value]) => {
      const gradient = gradients.get(value);
      return gradient ? [{ name, value, gradient, rows: ops.selectedRows.get(name) }] : [];
    });
    return { loss, parameters };
  }
}
