import { mapSplits, type Splits } from "@xinci/datasets";
import type { VectorTable } from "@xinci/vectors";
import { createVectorLookup } from "../table-lookups.ts";
import type { LabelledWords } from "../sentences/segment-texts.ts";
import { createSequenceClassifier } from "./sequence-classifier.ts";
import {
  selectExamples,
  trainClassifier,
  type ClassifierOptions,
  type ClassifierScore,
} from "./train-classifier.ts";

/** The CTE paper's text classification: a BiLSTM over a table's fixed vectors. A word that it lacks is zero. */
export async function classifyWords(
  texts: Splits<LabelledWords>,
  table: VectorTable,
  options: ClassifierOptions = {},
): Promise<ClassifierScore> {
  const getVector = createVectorLookup(table);
  const zeroVector = new Float32Array(table.dimension);
  const sequences = mapSplits(selectExamples(texts, options), (split) =>
    split.map(({ words, label }) => ({
      vectors: words.length > 0 ? words.map((word) => getVector(word) ?? zeroVector) : [zeroVector],
      label,
    })),
  );
  return trainClassifier(createSequenceClassifier(table.dimension, options.units), sequences, options);
}
