import { hasLetter } from "@xinci/lexicon";
import type { Model } from "../model/open-model.ts";
import type { Term } from "../tokenizer/plan-tokens.ts";
import type { NewToken } from "../write/tensor-patches.ts";
import { computeMeanRow } from "./subwords.ts";

/** The number of tokens whose mean stands in for the mean of the matrix. */
const MATRIX_SAMPLE_SIZE = 256;

/**
 * Completes the predictions. A term without one gets the mean of its subwords, or else of its definitions' tokens, or
 * else of the matrix; `termsWithoutEvidence` lists the last kind.
 */
export async function createTokens(
  { tokenizer, readEmbedding }: Model,
  terms: readonly Term[],
  embeddings: readonly (Float32Array | undefined)[],
): Promise<{ tokens: NewToken[]; termsWithoutEvidence: string[] }> {
  const sampleIds = Array.from({ length: MATRIX_SAMPLE_SIZE }, (_, index) =>
    Math.floor((index * tokenizer.size) / MATRIX_SAMPLE_SIZE),
  );
  const tokens: NewToken[] = [];
  const termsWithoutEvidence: string[] = [];
  for (const [index, { text, entry, subwordIds }] of terms.entries()) {
    let sourceIds = subwordIds;
    if (sourceIds.length === 0) {
      const words = entry.definitions
        .join(" ")
        .split(/[\p{P}\s]+/u)
        .filter(hasLetter);
      sourceIds = tokenizer.tokenizeKnown(words.join(" ")).slice(0, MATRIX_SAMPLE_SIZE);
    }
    if (sourceIds.length === 0) {
      sourceIds = sampleIds;
      if (!embeddings[index]) termsWithoutEvidence.push(text);
    }
    tokens.push({
      sourceIds,
      embedding: embeddings[index] ?? (await computeMeanRow(sourceIds, readEmbedding))!,
    });
  }
  return { tokens, termsWithoutEvidence };
}
