import { collatePacked, createIntVector, type Tokenization, type TokenSequence } from "@xinci/bert";
import type { Arrays, Random } from "@xinci/core";
import { prefixInputNames } from "./network.ts";
import type { Passage } from "./passages.ts";

const MASKED_FRACTION = 0.15;
/** A chosen token becomes [MASK] or a random token with these probabilities, and is otherwise unchanged. */
const [MASK_PROBABILITY, RANDOM_TOKEN_PROBABILITY] = [0.8, 0.1];
/** The labels of BERT's next-sentence head. */
const [IS_NEXT, NOT_NEXT] = [0, 1];

export interface ExampleOptions extends Tokenization {
  /** The maximum number of final words to predict in each sentence. */
  prefixes: number;
}

/**
 * Figure 6. Takes consecutive prefixes of each sentence as separate sequences, so that none attends to a later
 * token. Each is encoded once: it is the longer prefix of one example and the shorter of the next.
 */
export function collateFinalWordBatch(
  passages: readonly Passage[],
  { tokenizer, maxTokens, prefixes }: ExampleOptions,
  random: Random,
): Arrays {
  const sequences: TokenSequence[] = [];
  const [longer, finalWords]: number[][] = [[], []];
  for (const { sentence } of passages) {
    const tokens = tokenizer.tokenize(sentence).slice(0, maxTokens - 2);
    const exampleCount = Math.min(prefixes, tokens.length - 1);
    const first = 1 + random.nextInteger(tokens.length - exampleCount);
    for (let k = first; k <= first + exampleCount; k++) {
      if (k > first) {
        longer.push(sequences.length);
        finalWords.push(tokens[k - 1]);
      }
      sequences.push({ ids: [tokenizer.cls, ...tokens.slice(0, k), tokenizer.sep] });
    }
  }
  return {
    ...prefixInputNames("prefixes", collatePacked(sequences)),
    longer: createIntVector(longer),
    shorter: createIntVector(longer.map((row) => row - 1)),
    finalWords: createIntVector(finalWords),
  };
}

/** Masked-word and next-sentence prediction. Half of the sentences follow a predecessor drawn from `negativePool`. */
export function collatePairBatch(
  passages: readonly Passage[],
  negativePool: readonly Passage[],
  { tokenizer, maxTokens }: Tokenization,
  random: Random,
): Arrays {
  const { cls, sep } = tokenizer;
  const [clsIndices, nextSentenceLabels, maskedIndices, maskedWords]: number[][] = [[], [], [], []];
  let start = 0;
  const sequences = passages.map((passage): TokenSequence => {
    const { previous } =
      random.next() < 0.5 ? passage : negativePool[random.nextInteger(negativePool.length)];
    const [first, second] = [previous, passage.sentence].map((text) => tokenizer.tokenize(text));
    const textBudget = maxTokens - 3;
    first.splice(0, Math.max(first.length - Math.max(textBudget - second.length, textBudget >> 1), 0));
    second.splice(textBudget - first.length);
    const ids = [cls, ...first, sep, ...second, sep];

    const maskableIndices = [...ids.keys()].filter(
      (index) => index > 0 && index !== first.length + 1 && index < ids.length - 1,
    );
    for (const index of random
      .shuffle(maskableIndices)
      .slice(0, Math.max(Math.round(maskableIndices.length * MASKED_FRACTION), 1))) {
      maskedIndices.push(start + index);
      maskedWords.push(ids[index]);
      const uniform = random.next();
      if (uniform < MASK_PROBABILITY + RANDOM_TOKEN_PROBABILITY)
        ids[index] = uniform < MASK_PROBABILITY ? tokenizer.mask : random.nextInteger(tokenizer.size);
    }
    clsIndices.push(start);
    nextSentenceLabels.push(previous === passage.previous ? IS_NEXT : NOT_NEXT);
    start += ids.length;
    return { ids, secondSegmentStart: first.length + 2 };
  });
  return {
    ...prefixInputNames("pairs", collatePacked(sequences)),
    clsIndices: createIntVector(clsIndices),
    nextSentenceLabels: createIntVector(nextSentenceLabels),
    maskedIndices: createIntVector(maskedIndices),
    maskedWords: createIntVector(maskedWords),
  };
}
