import { mapValues, type FloatArray, type NdArray, type Outputs, type Predict } from "../ops.ts";
import { loadRuntime } from "./runtime.ts";

export interface SessionOptions<Output extends string = never> {
  /** The named outputs to return. Without `outputs`, the result is the first output of the model. */
  outputs?: readonly Output[];
  /** Defaults to one per core. Idle threads spin, so a small network is fastest with 1. */
  threads?: number;
}

/** Creates an ONNX Runtime session. The returned function ignores inputs that the model does not declare. */
export async function openOnnx<Input extends string, Output extends string = never>(
  model: Uint8Array,
  { threads = 0, outputs }: SessionOptions<Output> = {},
): Promise<Predict<Input, NoInfer<Output>>> {
  const { InferenceSession, Tensor } = await loadRuntime();
  const session = await InferenceSession.create(model, {
    intraOpNumThreads: threads,
    logSeverityLevel: 3,
    // Batch shapes vary, so a memory pattern would rarely be reused.
    enableMemPattern: false,
    extra: {
      // The fused kernel is not vectorised, and takes three times as long as the addition and layer norm it replaces.
      optimization: { disable_specified_optimizers: "SkipLayerNormFusion" },
      // Without VNNI, the default int8 kernel adds pairs of products in 16 bits, which saturates.
      session: { x64quantprecision: "1" },
    },
  });
  const createTensor = ({ data, shape }: NdArray, isInt64: boolean) => {
    if (data instanceof Float32Array) return new Tensor("float32", data, shape);
    return isInt64
      ? new Tensor("int64", BigInt64Array.from(data, BigInt), shape)
      : new Tensor("int32", data, shape);
  };
  const outputNames = outputs ?? session.outputNames.slice(0, 1);
  return async (inputs) => {
    const feeds = session.inputMetadata
      .filter(({ name }) => name in inputs)
      .map((input) => [
        input.name,
        createTensor(inputs[input.name as Input], input.isTensor && input.type === "int64"),
      ]);
    const results = await session.run(Object.fromEntries(feeds), outputNames);
    const arrays = mapValues(results, ({ dims, data }) => ({ shape: dims, data }));
    return (outputs ? arrays : arrays[outputNames[0]]) as Outputs<Output, FloatArray>;
  };
}
