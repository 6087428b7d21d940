import type { TextEncoder, WordText } from "@xinci/aggregator";
import type { BertTokenizer, SentenceEncoder } from "@xinci/bert";
import { mapInBatches, stackRows, unstackRows, type Arrays, type Predict } from "@xinci/core";
import type { ProjectionInput } from "./network.ts";

const BATCH_SIZE = 256;

export interface Backbone {
  tokenizer: BertTokenizer;
  sentenceEncoder: SentenceEncoder;
}

/** The sentence vectors of a word and of one text about it. */
export interface VectorPair {
  word: Float32Array;
  text: Float32Array;
}

/** A word or text without a known token is encoded as the empty string. If both are, the result is undefined. */
export async function encodePairs(
  { tokenizer, sentenceEncoder }: Backbone,
  texts: readonly WordText[],
): Promise<(VectorPair | undefined)[]> {
  const sentences = texts
    .flatMap(({ word, text }) => [word, text])
    .map((sentence) => (tokenizer.hasKnownToken(sentence) ? sentence : ""));
  const vectors = await sentenceEncoder.encode(sentences);
  return texts.map((_, index) =>
    sentences[2 * index] || sentences[2 * index + 1]
      ? { word: vectors[2 * index], text: vectors[2 * index + 1] }
      : undefined,
  );
}

export function collatePairs(pairs: readonly VectorPair[]): Arrays<ProjectionInput> {
  const stackField = (field: keyof VectorPair) =>
    stackRows(
      pairs.map((pair) => pair[field]),
      pairs[0].word.length,
    );
  return { words: stackField("word"), texts: stackField("text") };
}

export function createProjectedEncoder(backbone: Backbone, project: Predict<ProjectionInput>): TextEncoder {
  return async (texts) => {
    const pairs = await encodePairs(backbone, texts);
    const vectors = await mapInBatches(
      pairs.filter((pair) => pair !== undefined),
      { batchSize: BATCH_SIZE, getSequenceLength: () => 1 },
      async (batch) => unstackRows(await project(collatePairs(batch))),
    );
    let nextIndex = 0;
    return pairs.map((pair) => pair && vectors[nextIndex++]);
  };
}
