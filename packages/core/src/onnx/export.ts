import proto from "onnx-proto";
import {
  createFloatArray,
  mapValues,
  type FloatArray,
  type Initialiser,
  type AnyNetwork,
  type Weights,
  type ExportPrecision,
} from "../ops.ts";
import { Random } from "../random.ts";
import { RUNTIME_DOMAIN, Tracer, type ParameterSource, type TracedTensor } from "./tracer.ts";

const { ModelProto, TensorProto } = proto.onnx;
const ELEMENT_TYPES = { float: TensorProto.DataType.FLOAT, int: TensorProto.DataType.INT32 };
const IR_VERSION = 8;
const OPSET_VERSION = 17;

function traceNetwork(network: AnyNetwork, tracer: Tracer): [outputName: string, TracedTensor][] {
  const inputs = mapValues(network.inputs, ({ shape }, name): TracedTensor => ({ name, rank: shape.length }));
  const result = network.forward(tracer, inputs);
  return (
    network.outputs?.map((name) => [name, (result as Record<string, TracedTensor>)[name]]) ?? [
      ["output", result as TracedTensor],
    ]
  );
}

function sampleInitialValues(shape: readonly number[], initialiser: Initialiser, random: Random): FloatArray {
  const { data } = createFloatArray(...shape);
  for (let index = 0; index < data.length; index++) {
    data[index] = "fill" in initialiser ? initialiser.fill : random.nextNormal() * initialiser.deviation;
  }
  return { shape, data };
}

/** Returns seeded initial values for every parameter of `network` that `givenWeights` lacks, with the given ones. */
export function initialWeights(network: AnyNetwork, seed: number, givenWeights?: Weights): Weights {
  const weights: Weights = new Map();
  const getParameter: ParameterSource = (name, shape, initialiser) => {
    const weight = givenWeights?.get(name) ?? sampleInitialValues(shape, initialiser, new Random(seed, name));
    weights.set(name, weight);
    return weight;
  };
  traceNetwork(network, new Tracer(getParameter));
  return weights;
}

/** The shape of every parameter of `network`. */
export function getParameterShapes(network: AnyNetwork): Map<string, readonly number[]> {
  const shapes = new Map<string, readonly number[]>();
  const getParameter: ParameterSource = (name, shape) => {
    shapes.set(name, shape);
    return createFloatArray(0);
  };
  traceNetwork(network, new Tracer(getParameter));
  return shapes;
}

export function exportOnnx(network: AnyNetwork, weights: Weights, precision?: ExportPrecision): Uint8Array {
  const getParameter: ParameterSource = (name, shape) => {
    const weight = weights.get(name);
    if (weight?.shape.join() !== shape.join()) {
      throw new Error(
        `Parameter "${name}" must have shape [${shape.join()}], but ${weight ? `has [${weight.shape.join()}]` : "is missing"}.`,
      );
    }
    return weight;
  };
  const tracer = new Tracer(getParameter, precision);
  const outputs = traceNetwork(network, tracer);
  const nodes = [
    ...tracer.nodes,
    ...outputs.map(([name, tensor]) => ({ opType: "Identity", input: [tensor.name], output: [name] })),
  ];
  const usedNames = new Set(nodes.flatMap((node) => node.input!));
  const input = Object.entries(network.inputs).map(([name, { type, shape }]) => {
    const dim = shape.map((size) => (typeof size === "string" ? { dimParam: size } : { dimValue: size }));
    return { name, type: { tensorType: { elemType: ELEMENT_TYPES[type], shape: { dim } } } };
  });
  return ModelProto.encode({
    irVersion: IR_VERSION,
    producerName: "xinci",
    opsetImport: [
      { domain: "", version: OPSET_VERSION },
      ...(precision === "int8" ? [{ domain: RUNTIME_DOMAIN, version: 1 }] : []),
    ],
    graph: {
      name: "network",
      node: nodes,
      initializer: [...tracer.constants.values()].filter(({ name }) => usedNames.has(name!)),
      input,
      output: outputs.map(([name]) => ({ name, type: { tensorType: { elemType: ELEMENT_TYPES.float } } })),
    },
  }).finish();
}
