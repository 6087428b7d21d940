import {
  applyEmbedding,
  createFloatArray,
  createLstmWeights,
  type FloatArray,
  type Network,
  type Weights,
} from "@xinci/core";
import { XinciError } from "@xinci/io";
import { POOLERS } from "@xinci/bert";

export type LaserInput = "ids" | "lengths" | "mask" | "rowIndices";

const EMBEDDINGS = "embed_tokens.weight";
const DIRECTIONS = ["", "_reverse"];
/** For each gate of `LstmWeights`, its index in PyTorch's order: input, forget, cell, output. */
const TORCH_GATES = [0, 3, 1, 2];

/** One layer of a PyTorch LSTM, laid out as `LstmWeights` describes. */
function convertLayer(
  getTensor: (name: string, ...shape: number[]) => FloatArray,
  layer: number,
  from: number,
  units: number,
): [string, FloatArray][] {
  const [input, recurrent, bias] = [
    createFloatArray(from, 8 * units),
    createFloatArray(4, 2, units, units),
    createFloatArray(8 * units),
  ];
  DIRECTIONS.forEach((suffix, direction) => {
    const getLayerTensor = (name: string, ...shape: number[]) =>
      getTensor(`lstm.${name}_l${layer}${suffix}`, 4 * units, ...shape).data;
    const [inputWeights, recurrentWeights, biases] = [
      getLayerTensor("weight_ih", from),
      getLayerTensor("weight_hh", units),
      [getLayerTensor("bias_ih"), getLayerTensor("bias_hh")],
    ];
    TORCH_GATES.forEach((torchGate, gate) => {
      const first = (2 * gate + direction) * units;
      for (let unit = 0; unit < units; unit++) {
        const row = torchGate * units + unit;
        bias.data[first + unit] = biases[0][row] + biases[1][row];
        for (let index = 0; index < from; index++)
          input.data[index * 8 * units + first + unit] = inputWeights[row * from + index];
        for (let index = 0; index < units; index++)
          recurrent.data[(first + index) * units + unit] = recurrentWeights[row * units + index];
      }
    });
  });
  return Object.entries({ input, recurrent, bias }).map(([name, array]) => [`layer${layer}.${name}`, array]);
}

/** LASER's encoder, stacked BiLSTMs and the maximum over their last states, from its PyTorch weights in `path`. */
export function createLaserNetwork(
  stored: Weights,
  path: string,
): { network: Network<LaserInput>; weights: Weights } {
  const getTensor = (name: string, ...shape: number[]) => {
    const array = stored.get(name);
    if (array && shape.every((size, axis) => size === array.shape[axis])) return array;
    throw new XinciError(
      "LASER_FILE_INVALID",
      `${path} does not hold LASER's BiLSTM: ${name} is missing or has another shape. Convert the encoder again.`,
      { details: { file: path } },
    );
  };
  const [count, hiddenSize] = getTensor(EMBEDDINGS).shape;
  const units = getTensor("lstm.weight_hh_l0").shape[1];
  const inputSizes = [...stored.keys()]
    .filter((name) => /^lstm\.weight_hh_l\d+$/.test(name))
    .map((_, layer) => (layer ? 2 * units : hiddenSize));
  const paddedSpec = { type: "int", shape: ["batch", "length"] } as const;
  return {
    weights: new Map([
      [EMBEDDINGS, getTensor(EMBEDDINGS)],
      ...inputSizes.flatMap((from, layer) => convertLayer(getTensor, layer, from, units)),
    ]),
    network: {
      inputs: {
        ids: paddedSpec,
        rowIndices: paddedSpec,
        lengths: { type: "int", shape: ["batch"] },
        mask: { type: "float", shape: ["batch", "length", 1] },
      },
      forward(ops, { ids, rowIndices, lengths, mask }) {
        let states = applyEmbedding(ops, EMBEDDINGS, ids, { count, width: hiddenSize });
        inputSizes.forEach((from, layer) => {
          const sequences = { rows: ops.reshape(states, [-1, from]), indices: rowIndices, lengths };
          states = ops.biLstm(sequences, createLstmWeights(ops, `layer${layer}`, { from, units }));
        });
        return POOLERS.max(ops, states, mask);
      },
    },
  };
}
