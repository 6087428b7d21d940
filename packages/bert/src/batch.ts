import { padSequences, type Arrays, type Network, type Tensor } from "@xinci/core";
import type { BertConfig } from "./config.ts";

export type BertInput = "ids" | "positions" | "segments" | "mask";
export type PackedInput = BertInput | "packedIndices" | "paddedIndices";

/**
 * A batch in one of two layouts. In the padded layout, which exported models take, every tensor is [batch, length].
 * In the packed layout, used in training, tokens form one list without padding and only attention pads them:
 * `packedIndices` maps each position of [batch, length] to a token, and `paddedIndices` is its inverse.
 */
export type BertBatch = Record<BertInput, Tensor> & Partial<Record<PackedInput, Tensor>>;

export interface TokenSequence {
  ids: readonly number[];
  /** The index at which the second text of a pair starts. */
  secondSegmentStart?: number;
}

type Layout = Pick<BertConfig, "positionOffset" | "segmentCount">;

const BERT_LAYOUT: Layout = { positionOffset: 0, segmentCount: 2 };
const padded = { type: "int", shape: ["batch", "length"] } as const;
const packed = { type: "int", shape: ["tokens"] } as const;
const maskSpec = { type: "float", shape: ["batch", "length", 1] } as const;

export const PADDED_INPUTS: Network<BertInput>["inputs"] = {
  ids: padded,
  positions: padded,
  segments: padded,
  mask: maskSpec,
};
export const PACKED_INPUTS: Network<PackedInput>["inputs"] = {
  ids: packed,
  positions: packed,
  segments: packed,
  mask: maskSpec,
  packedIndices: padded,
  paddedIndices: packed,
};

function getSegmentIds({ ids, secondSegmentStart = Infinity }: TokenSequence, layout: Layout): number[] {
  return ids.map((_, position) => Number(layout.segmentCount > 1 && position >= secondSegmentStart));
}

function getPositionIds({ ids }: TokenSequence, layout: Layout): number[] {
  return ids.map((_, position) => position + layout.positionOffset);
}

export function createIntVector(values: readonly number[]): Arrays[string] {
  return { shape: [values.length], data: Int32Array.from(values) };
}

export function collatePadded(sequences: readonly TokenSequence[], layout = BERT_LAYOUT): Arrays<BertInput> {
  const { ids, mask } = padSequences(sequences.map((sequence) => sequence.ids));
  return {
    ids,
    positions: padSequences(sequences.map((sequence) => getPositionIds(sequence, layout))).ids,
    segments: padSequences(sequences.map((sequence) => getSegmentIds(sequence, layout))).ids,
    mask,
  };
}

export function collatePacked(
  sequences: readonly TokenSequence[],
  layout = BERT_LAYOUT,
): Arrays<PackedInput> {
  let tokenCount = 0;
  const { ids: packedIndices, mask } = padSequences(sequences.map(({ ids }) => ids.map(() => tokenCount++)));
  const [, paddedLength] = packedIndices.shape;
  return {
    ids: createIntVector(sequences.flatMap(({ ids }) => ids)),
    positions: createIntVector(sequences.flatMap((sequence) => getPositionIds(sequence, layout))),
    segments: createIntVector(sequences.flatMap((sequence) => getSegmentIds(sequence, layout))),
    mask,
    packedIndices,
    paddedIndices: createIntVector(
      sequences.flatMap(({ ids }, row) => ids.map((_, position) => row * paddedLength + position)),
    ),
  };
}

/** Small enough that little of a batch is padding and its hidden states stay in the CPU cache. */
const TOKENS_PER_BATCH = 320;

/** Runs `encodeBatch` on batches of sequences of similar length, and returns the results in input order. */
export async function mapInTokenBatches<Sequence extends TokenSequence, Result>(
  sequences: readonly Sequence[],
  encodeBatch: (batch: Sequence[]) => Promise<Result[]>,
): Promise<Result[]> {
  const order = [...sequences.keys()].sort((a, b) => sequences[b].ids.length - sequences[a].ids.length);
  const results = Array.from<Result>({ length: sequences.length });
  for (let start = 0; start < order.length;) {
    const batchSize = Math.ceil(TOKENS_PER_BATCH / sequences[order[start]].ids.length);
    const indices = order.slice(start, (start += batchSize));
    const batchResults = await encodeBatch(indices.map((index) => sequences[index]));
    indices.forEach((index, row) => (results[index] = batchResults[row]));
  }
  return results;
}
