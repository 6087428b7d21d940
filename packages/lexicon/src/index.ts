export { countOccurrences } from "./count-occurrences.ts";
export { foldEntry, type Encoder, type Prediction, type Attribution, type Term } from "./encoder.ts";
export { MAX_FREQUENT_WORDS } from "./frequency-order.ts";
export { Lexicon, type LexiconOptions } from "./lexicon.ts";
export { readLexicon, type LexiconFile, type ReadLexiconOptions } from "./read-lexicon.ts";
export { buildTrainingSet, scoreValidation, type Target, type TrainingSet } from "./training-set.ts";
export { hasLetter, splitSubwords } from "./subwords.ts";
export { addScaled, dot, computeMeanVector, norm, scaleToNorm } from "./vector-math.ts";
export { Vocabulary, type VocabularyEntry, type Token } from "./vocabulary.ts";
