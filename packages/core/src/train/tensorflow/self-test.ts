// Run as a child process by verifyTensorFlow. It trains a small network and prints the device name.
import assert from "node:assert/strict";
import { createLstmWeights, dense } from "../../layers.ts";
import { padSequences, type Network } from "../../ops.ts";
import { getDeviceName } from "../kernels.ts";
import { trainStage } from "../training-loop.ts";

/** Uses the kernels that the CUDA build compiles at run time: Sigmoid, Erf, Exp, Sqrt and Log. */
const network: Network<"ids" | "lengths"> = {
  inputs: { ids: { type: "int", shape: ["batch", "length"] }, lengths: { type: "int", shape: ["batch"] } },
  forward(ops, { ids, lengths }) {
    const rows = ops.parameter("embedding", [4, 8], { deviation: 1 });
    const states = ops.biLstmFinal(
      { rows, indices: ids, lengths },
      createLstmWeights(ops, "lstm", { from: 8, units: 8 }),
    );
    const logits = ops.gelu(dense(ops, "output", states, { from: 16, to: 1 }));
    return ops.log(ops.sqrt(ops.add(ops.exp(logits), 1)));
  },
};

const losses: number[] = [];
await trainStage(
  {
    name: "self-test",
    network,
    examples: [[0, 1, 2], [3]],
    getSequenceLength: ({ length }) => length,
    collateBatch: (sequences) => ({
      inputs: padSequences(sequences),
      loss: (ops, output) => ops.mean(output),
    }),
    epochs: 2,
    batchSize: 2,
    learningRate: 0.001,
  },
  { onEvent: (event) => event.kind === "step" && losses.push(event.loss) },
);
assert(losses[1] < losses[0], `A training step did not decrease the loss: ${losses.join(" to ")}`);
console.log(getDeviceName());
