import { readFile, stat } from "node:fs/promises";
import { decodeFloats, encodeFloats, viewBytes } from "@xinci/io";
import proto from "onnx-proto";
import { getPatchedShape, type TensorPatch } from "./tensor-patches.ts";

type OnnxTensor = proto.onnx.ITensorProto;

const { ModelProto, TensorProto } = proto.onnx;
const { DataType } = TensorProto;
/** The file is decoded and encoded in memory, and protobuf's own limit is 2 GB. */
const MAX_FILE_BYTES = 1.5e9;

const getShape = ({ dims }: OnnxTensor) => (dims ?? []).map(Number);

/** The value of a scalar initializer, or undefined if the tensor is not one. */
function readScalar(tensor: OnnxTensor | undefined): number | undefined {
  if (!tensor || getShape(tensor).some((size) => size !== 1)) return undefined;
  const dtype = { [DataType.FLOAT]: "F32", [DataType.UINT8]: "U8", [DataType.INT8]: "I8" }[
    tensor.dataType as number
  ];
  if (dtype && tensor.rawData?.length) return decodeFloats(tensor.rawData, dtype)[0];
  return tensor.floatData?.[0] ?? tensor.int32Data?.[0];
}

/** Encodes rows like the rows of `matrix`. A quantised matrix has one scale and zero point, named by ONNX Runtime's quantiser. */
function encodeRows(
  matrix: OnnxTensor,
  initializers: readonly OnnxTensor[],
  rows: TensorPatch["rows"],
): Uint8Array[] | undefined {
  if (matrix.dataType === DataType.FLOAT) return rows.map((row) => encodeFloats(row, "F32"));
  if (matrix.dataType === DataType.FLOAT16) return rows.map((row) => encodeFloats(row, "F16"));
  const [scale, zeroPoint] = ["_scale", "_zero_point"].map((suffix) =>
    readScalar(initializers.find(({ name }) => name === matrix.name!.replace(/_quantized$/, suffix))),
  );
  if (scale === undefined || zeroPoint === undefined) return undefined;
  const minimum = matrix.dataType === DataType.INT8 ? -128 : 0;
  const quantize = (value: number) =>
    Math.min(Math.max(Math.round(value / scale) + zeroPoint, minimum), minimum + 255);
  return rows.map((row) => viewBytes(Int8Array.from(row, quantize)));
}

/**
 * Applies the patch of the input embeddings to an ONNX export. Returns undefined unless the file is self-contained and
 * a Gather node's embedding matrix is its only tensor that depends on the vocabulary.
 */
export async function updateOnnxFile(
  path: string,
  patch: TensorPatch | undefined,
): Promise<Uint8Array | undefined> {
  if ((await stat(path)).size > MAX_FILE_BYTES) return undefined;
  const bytes = await readFile(path);
  let model: proto.onnx.ModelProto;
  try {
    model = ModelProto.decode(bytes);
  } catch {
    return undefined;
  }
  const { graph } = model;
  const initializers = graph?.initializer ?? [];
  if (!graph || initializers.some(({ externalData }) => externalData?.length)) return undefined;
  if (!patch) return bytes;

  const [rowCount] = patch.tensor.shape;
  const [matrix, ...otherTensors] = initializers.filter((tensor) => getShape(tensor).includes(rowCount));
  if (
    !matrix?.rawData?.length ||
    otherTensors.length > 0 ||
    getShape(matrix).join() !== patch.tensor.shape.join()
  )
    return undefined;
  const hasSubgraphs = graph.node!.some(({ attribute }) => attribute?.some(({ g }) => g));
  const isOnlyGathered = graph.node!.every(
    ({ opType, input }) => opType === "Gather" || !input?.includes(matrix.name!),
  );
  const newRows = encodeRows(matrix, initializers, patch.rows);
  if (hasSubgraphs || !isOnlyGathered || !newRows) return undefined;

  const rowBytes = newRows[0].length;
  matrix.rawData = Buffer.concat([
    matrix.rawData.subarray(0, patch.startRow * rowBytes),
    ...newRows,
    matrix.rawData.subarray((patch.startRow + newRows.length) * rowBytes),
  ]);
  matrix.dims = getPatchedShape(patch);
  graph.valueInfo = graph.valueInfo?.filter(({ name }) => name !== matrix.name);
  graph.input = graph.input?.filter(({ name }) => name !== matrix.name);
  return ModelProto.encode(model).finish();
}
