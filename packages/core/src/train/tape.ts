import type { Handle, Kernels } from "./kernels.ts";

/** Maps the gradient of an operation's output to the gradients of those inputs that require one. */
export type Backward = (gradient: Handle, requiresGradient: boolean[]) => (Handle | undefined)[];

interface Operation {
  output: Handle;
  inputs: readonly Handle[];
  backward: Backward;
}

/** Reverse-mode automatic differentiation of the operations that depend on a watched tensor. */
export class Tape {
  readonly #operations: Operation[] = [];
  readonly #watched = new Set<Handle>();

  watch(handle: Handle): void {
    this.#watched.add(handle);
  }

  record(output: Handle, inputs: readonly Handle[], backward: Backward): Handle {
    if (!inputs.includes(output) && inputs.some((input) => this.#watched.has(input))) {
      this.#watched.add(output);
      this.#operations.push({ output, inputs, backward });
    }
    return output;
  }

  /** The gradient of the sum of `loss` for each watched tensor. It frees the recorded outputs. */
  computeGradients(kernels: Kernels, loss: Handle): Map<Handle, Handle> {
    const gradients = new Map([[loss, kernels.run("OnesLike", [loss])]]);
    for (const { output, inputs, backward } of this.#operations.toReversed()) {
      const gradient = gradients.get(output);
      if (!gradient) continue;
      gradients.delete(output);
      const requiresGradient = inputs.map((input) => this.#watched.has(input));
      const releasable = [gradient];
      kernels
        .runInScope(() => backward(gradient, requiresGradient))
        .forEach((inputGradient, index) => {
          if (!inputGradient || !requiresGradient[index]) return;
          const accumulated = gradients.get(inputs[index]);
          gradients.set(
            inputs[index],
            accumulated ? kernels.run("AddV2", [accumulated, inputGradient]) : inputGradient,
          );
          if (accumulated) releasable.push(accumulated, inputGradient);
        });
      // One tensor can be the gradient of several, as after an addition.
      const pending = new Set(gradients.values());
      kernels.free([output, ...releasable.filter((handle) => !pending.has(handle))]);
    }
    return gradients;
  }
}
