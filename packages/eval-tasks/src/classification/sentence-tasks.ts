import { mapSplits, type LabelledText, type SentencePair, type Splits } from "@xinci/datasets";
import { splitSentences } from "@xinci/text";
import type { SentenceEncoder } from "../method.ts";
import { encodeSentences } from "./encode-sentences.ts";
import { createSequenceClassifier } from "./sequence-classifier.ts";
import {
  selectExamples,
  trainClassifier,
  type ClassifierOptions,
  type ClassifierScore,
} from "./train-classifier.ts";
import { createVectorClassifier } from "./vector-classifier.ts";

export interface DocumentOptions extends ClassifierOptions {
  /** The maximum number of leading sentences that are encoded per document. */
  maxSentences?: number;
}

/** A probing task: an MLP with one hidden layer over each sentence's vector. */
export async function classifySentences(
  texts: Splits<LabelledText>,
  encoder: SentenceEncoder,
  options: ClassifierOptions = {},
): Promise<ClassifierScore> {
  const selected = selectExamples(texts, options);
  const sentences = mapSplits(selected, (split) => split.map(({ text }) => text));
  const { dimension, getVector } = await encodeSentences(encoder, sentences);
  const vectors = mapSplits(selected, (split) =>
    split.map(({ text, label }) => ({ vector: getVector(text), label })),
  );
  return trainClassifier(createVectorClassifier(dimension, options.units), vectors, options);
}

/** The SEMTS-BERT paper's text classification: a BiLSTM over a document's sentence vectors. */
export async function classifyDocuments(
  texts: Splits<LabelledText>,
  encoder: SentenceEncoder,
  { maxSentences = 16, ...options }: DocumentOptions = {},
): Promise<ClassifierScore> {
  const documents = mapSplits(selectExamples(texts, options), (split) =>
    split.map(({ text, label }) => {
      const [first = "", ...rest] = splitSentences(text).slice(0, maxSentences);
      return { sentences: [first, ...rest], label };
    }),
  );
  const allSentences = mapSplits(documents, (split) => split.flatMap(({ sentences }) => sentences));
  const { dimension, getVector } = await encodeSentences(encoder, allSentences);
  const sequences = mapSplits(documents, (split) =>
    split.map(({ sentences, label }) => ({ vectors: sentences.map(getVector), label })),
  );
  return trainClassifier(createSequenceClassifier(dimension, options.units), sequences, options);
}

/** Natural-language inference: an MLP with one hidden layer over [u, v, |u − v|, u ⊙ v]. */
export async function classifyPairs(
  pairs: Splits<SentencePair<string>>,
  encoder: SentenceEncoder,
  options: ClassifierOptions = {},
): Promise<ClassifierScore> {
  const selected = selectExamples(pairs, options);
  const sentences = mapSplits(selected, (split) => split.flatMap(({ first, second }) => [first, second]));
  const { dimension, getVector } = await encodeSentences(encoder, sentences);
  const vectors = mapSplits(selected, (split) =>
    split.map(({ first, second, label }) => ({
      vector: computePairFeatures(getVector(first), getVector(second)),
      label,
    })),
  );
  return trainClassifier(createVectorClassifier(4 * dimension, options.units), vectors, options);
}

function computePairFeatures(u: Float32Array, v: Float32Array): Float32Array {
  const parts = [
    u,
    v,
    u.map((value, index) => Math.abs(value - v[index])),
    u.map((value, index) => value * v[index]),
  ];
  const features = new Float32Array(parts.length * u.length);
  parts.forEach((part, index) => features.set(part, index * u.length));
  return features;
}
