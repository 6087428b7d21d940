import type {
  LabelledText,
  Neologism,
  SentencePair,
  Splits,
  SplitSizes,
  TaggedSentence,
  TreebankToken,
  WordPair,
  WordPairSet,
} from "@xinci/datasets";
import type { GlossaryEntry } from "@xinci/text";
import type { VectorTable } from "@xinci/vectors";

/** The similarity sets of the CTE paper. */
export const SIMILARITY_SETS = ["wordsim-240", "wordsim-296"] as const;
/** The similarity sets of the vector quality tables, each with the name of its manifest. */
export const QUALITY_SIMILARITY_SETS = [
  { set: "cos960", manifest: "cos960" },
  { set: "pku500", manifest: "pku500" },
  { set: "wordsim-240", manifest: "wordsim" },
  { set: "wordsim-297", manifest: "wordsim" },
] as const;
export const MATCHING_SETS = ["bq", "lcqmc"] as const;

export type SimilaritySet = (typeof SIMILARITY_SETS)[number];
export type MatchingSet = (typeof MATCHING_SETS)[number];
export type HeldOutSplit = "dev" | "test";
export type TaggingSet = "boson" | "msra" | "pd1998" | "pd2014";
/** "fudan-5" is the five classes that the CTE paper uses. */
export type DocumentSet = "thucnews-articles" | "fudan" | "fudan-5" | "toutiao";

/** All inputs of the experiments. */
export interface DataSource {
  loadTable(): Promise<VectorTable>;
  /** The first dictionary defines the words of the vector quality tables' similarity sets. */
  loadDictionaries(): Promise<GlossaryEntry[][]>;
  loadHeldOut(split: HeldOutSplit): Promise<GlossaryEntry[]>;
  loadCaseStudies(): Promise<Required<Pick<GlossaryEntry, "word" | "definitions" | "examples">>[]>;
  /** Yields batches of paragraphs. */
  streamCorpus(): AsyncIterable<string[]>;
  loadWordPairs(name: WordPairSet): Promise<WordPair[]>;
  loadSynonymSets(): Promise<string[][]>;
  loadNeologisms(): Promise<Neologism[]>;
  /** The terms of a single domain. */
  loadDomainGlossary(): Promise<GlossaryEntry[]>;
  loadTaggedSentences(name: TaggingSet, sizes: SplitSizes): Promise<Splits<TaggedSentence>>;
  loadDocuments(name: DocumentSet, sizes: SplitSizes): Promise<Splits<LabelledText>>;
  loadTreebank(): Promise<Splits<TreebankToken[]>>;
  loadXnli(sizes: SplitSizes): Promise<Splits<SentencePair<string>>>;
  loadQuestionPairs(name: MatchingSet): Promise<Splits<SentencePair> & { note?: string }>;
}

/** Calls `load` on first use and caches its result for the process's later cells. */
export function memoizeLoader<Value>(load: () => Promise<Value>): () => Promise<Value> {
  let value: Promise<Value> | undefined;
  return () => (value ??= load());
}

/** Takes a systematic sample of `fraction` of the paragraphs. A prefix would be biased, because the corpus is sorted by topic. */
export async function* sampleCorpus(data: DataSource, fraction: number): AsyncIterable<string[]> {
  let lineCount = 0;
  for await (const lines of data.streamCorpus()) {
    yield lines.filter(() => Math.floor(lineCount * fraction) < Math.floor(++lineCount * fraction));
  }
}
