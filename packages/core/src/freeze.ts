import type { Network, Ops, Tensor, Weights } from "./ops.ts";

/** Returns the network with the `frozen` weights as constants, which have no gradient and are not checkpointed. */
export function freeze<Input extends string, Output extends string = never>(
  network: Network<Input, Output>,
  frozen: Weights,
): Network<Input, Output> {
  return {
    inputs: network.inputs,
    outputs: network.outputs,
    forward(ops, inputs) {
      const constants = new Map<string, Tensor>();
      const parameter: Ops["parameter"] = (name, shape, initialiser) => {
        const array = frozen.get(name);
        if (!array) return ops.parameter(name, shape, initialiser);
        if (!constants.has(name)) constants.set(name, ops.constant(array));
        return constants.get(name)!;
      };
      const get = (target: Ops, key: keyof Ops) =>
        key === "parameter" ? parameter : target[key].bind(target);
      return network.forward(new Proxy(ops, { get }), inputs);
    },
  };
}
