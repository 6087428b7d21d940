import { encodeFloats, getBytesPerElement, viewBytes } from "@xinci/io";
import type { Model } from "../model/open-model.ts";
import { readRow, readValues, type StoredTensor } from "../model/sharded-weights.ts";
import { computeMeanRow } from "../predict/subwords.ts";

export interface NewToken {
  embedding: Float32Array;
  /** The existing tokens from which the output row, bias and weight are derived. Not empty. */
  sourceIds: number[];
}

/** Rows that replace a tensor's padding from `startRow` on, and extend the tensor where there is too little padding. */
export interface TensorPatch {
  tensor: StoredTensor;
  startRow: number;
  rows: readonly ArrayLike<number>[];
}

const INTEGER_ENCODERS: Record<string, (values: number[]) => ArrayBufferView> = {
  I8: (values) => Int8Array.from(values, (value) => Math.min(Math.max(Math.round(value), -127), 127)),
  I32: (values) => Int32Array.from(values),
  I64: (values) => BigInt64Array.from(values, BigInt),
};

/** BART stores its output bias as [1, vocabulary]. */
function getVocabularyAxis({ shape }: StoredTensor): number {
  return shape.length === 2 && shape[0] === 1 ? 1 : 0;
}

export function getPatchedShape({ tensor, startRow, rows }: TensorPatch): number[] {
  const axis = getVocabularyAxis(tensor);
  return tensor.shape.with(axis, Math.max(tensor.shape[axis], startRow + rows.length));
}

/** Yields the patched tensor's bytes. Those outside the patch are copied without decoding. */
export async function* streamPatchedBytes({
  tensor,
  startRow,
  rows,
}: TensorPatch): AsyncGenerator<Uint8Array> {
  const { name, dtype, reader } = tensor;
  const rowBytes = rows[0].length * getBytesPerElement(dtype)!;
  async function* streamRange(start: number, end: number): AsyncGenerator<Uint8Array> {
    let position = 0;
    for await (const chunk of reader.streamBytes(name)) {
      yield chunk.subarray(Math.max(start - position, 0), Math.max(end - position, 0));
      position += chunk.length;
    }
  }
  yield* streamRange(0, startRow * rowBytes);
  for (const row of rows) {
    yield dtype in INTEGER_ENCODERS
      ? viewBytes(INTEGER_ENCODERS[dtype](Array.from(row)))
      : encodeFloats(row, dtype);
  }
  const patchEnd = (startRow + rows.length) * rowBytes;
  if (patchEnd < tensor.byteLength) yield* streamRange(patchEnd, tensor.byteLength);
}

/** The changes to each tensor that depends on the vocabulary. The first is that of the input embeddings. */
export async function createTensorPatches(
  { tensors, tokenizer }: Model,
  tokens: readonly NewToken[],
): Promise<TensorPatch[]> {
  if (tokens.length === 0) return [];
  const { input, rowMapping, tokenWeights } = tensors;
  const patches: TensorPatch[] = [];
  const addPatch = (tensor: StoredTensor, rows: TensorPatch["rows"], startRow = tokenizer.size) =>
    patches.push({ tensor, startRow, rows });
  const addScalarPatch = async (tensor: StoredTensor, reduce: (...values: number[]) => number) => {
    const values = await readValues(tensor);
    addPatch(
      tensor,
      tokens.map(({ sourceIds }) => [reduce(...sourceIds.map((id) => values[id]))]),
    );
  };

  const embeddings = tokens.map(({ embedding }) => embedding);
  addPatch(input, embeddings, rowMapping && input.shape[0]);
  for (const tensor of tensors.tiedCopies) addPatch(tensor, embeddings);
  // With the mean row and the lowest bias, a term's logit never exceeds all of its subwords' logits.
  for (const tensor of tensors.untiedMatrices) {
    const rows: Float32Array[] = [];
    for (const { sourceIds } of tokens)
      rows.push((await computeMeanRow(sourceIds, (id) => readRow(tensor, id)))!);
    addPatch(tensor, rows);
  }
  for (const tensor of tensors.outputBiases) await addScalarPatch(tensor, Math.min);
  // model2vec weights rare tokens more, and a term is at least as rare as its subwords.
  if (tokenWeights) await addScalarPatch(tokenWeights, Math.max);
  if (rowMapping)
    addPatch(
      rowMapping,
      tokens.map((_, index) => [input.shape[0] + index]),
    );
  return patches;
}
