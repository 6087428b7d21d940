import type { TrainedModel } from "@xinci/core/train";
import { addScaled, hasLetter, splitSubwords, type Encoder, type VocabularyEntry } from "@xinci/lexicon";
import { getContextWords } from "./context.ts";

/** The frequency rank at which a word has half the weight of a rare word. */
const HALF_WEIGHT_RANK = 500;

function sumUnitVectors(words: readonly VocabularyEntry[], getWeight: (word: VocabularyEntry) => number) {
  if (words.length === 0) return undefined;
  const vector = new Float32Array(words[0].vector.length);
  for (const word of words) addScaled(vector, word.vector, getWeight(word) / word.norm);
  return { vector };
}

export const characterMean: Encoder = async (entries, vocabulary) =>
  entries.map(({ word }) => {
    const characters = splitSubwords(word).filter((subword) => subword !== word && hasLetter(subword));
    return sumUnitVectors(
      characters.flatMap((subword) => vocabulary.lookUp(subword) ?? []),
      () => 1,
    );
  });

export const definitionMean: Encoder = async (entries, vocabulary) =>
  entries.map((entry) =>
    sumUnitVectors(getContextWords(entry, vocabulary), ({ rank }) => rank / (rank + HALF_WEIGHT_RANK)),
  );

/** The methods without parameters, which accept any table. */
export const MEAN_ENCODERS = { "character-mean": characterMean, "definition-mean": definitionMean };

/** A model that only names a mean, so that the means can be used wherever trained models are. */
export function meanModel(method: keyof typeof MEAN_ENCODERS): TrainedModel {
  return { method, settings: {}, targets: [], networks: {} };
}
