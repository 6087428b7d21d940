/** The lines of a corpus in batches, as `readCorpus` and `streamCorpus` yield them. It may be iterable only once. */
export type Corpus = AsyncIterable<readonly string[]> | Iterable<readonly string[]>;
