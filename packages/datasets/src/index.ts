export { checkData, locateFile, type DataOptions, type FileStatus } from "./files/locate.ts";
export { readManifests, type Manifest, type ManifestFile } from "./files/manifest.ts";
export { loadBoson } from "./sets/boson.ts";
export { loadMsra } from "./sets/msra.ts";
export { loadPd1998, loadPd2014 } from "./sets/peoples-daily.ts";
export {
  loadBq,
  loadLcqmc,
  loadStsb,
  loadXnli,
  type Entailment,
  type SentencePair,
} from "./sets/sentence-pairs.ts";
export type { TaggedSentence } from "./sets/tag-words.ts";
export {
  limitSplits,
  mapSplits,
  type LoadOptions,
  type SplitName,
  type SplitOptions,
  type Splits,
  type SplitSizes,
} from "./splits.ts";
export { AMINO_ACIDS, loadCaseStudies, MEDICINES, RANKING_WORDS } from "./sets/case-studies.ts";
export type { LabelledText } from "./sets/documents.ts";
export { CTE_FUDAN_CLASSES, loadFudan, type FudanOptions } from "./sets/fudan.ts";
export { loadThucnewsArticles, loadThucnewsTitles, loadToutiao } from "./sets/news.ts";
export {
  loadDictionary,
  loadHeldOut,
  locateCorpus,
  locateDictionary,
  locateReferenceTable,
  streamCorpus,
  type DictionaryName,
} from "./sets/resources.ts";
export { loadTreebank, type TreebankToken } from "./sets/treebank.ts";
export { loadWordPairs, WORD_PAIR_SETS, type WordPair, type WordPairSet } from "./sets/word-pairs.ts";
export { loadCilin } from "./sets/cilin.ts";
export { loadItGlossaries } from "./sets/it-glossaries.ts";
export { loadNeologisms, type Neologism } from "./sets/neologisms.ts";
