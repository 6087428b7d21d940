export { readCorpus, type ReadCorpusOptions } from "./corpus/read-corpus.ts";
export { MAX_CORPUS_LINE_LENGTH } from "./corpus/split-lines.ts";
export { splitSentences } from "./corpus/split-sentences.ts";
export { GLOSSARY_EXTENSIONS } from "./glossary/detect-format.ts";
export type { GlossaryEntry } from "./glossary/entry.ts";
export {
  MAX_DEFINITION_LENGTH,
  MAX_GLOSSARY_BYTES,
  MAX_GLOSSARY_CELLS,
  MAX_GLOSSARY_FILES,
  MAX_GLOSSARY_LINES,
  MAX_MARKUP_BYTES,
  MAX_TEXTS_PER_WORD,
  MAX_WORD_LENGTH,
} from "./glossary/limits.ts";
export { cleanEntries } from "./glossary/entries/merge-entries.ts";
export { formatGlossary, type FormatGlossaryOptions } from "./glossary/format-glossary.ts";
export { parseGlossary, type ParseGlossaryOptions } from "./glossary/parse-glossary.ts";
export { readGlossary, type ReadGlossaryOptions } from "./glossary/read-glossary.ts";
export { formatUserDictionary, type UserDictionaryOptions } from "./jieba/format-user-dictionary.ts";
export { segment } from "./jieba/segment.ts";
export { tag, type TaggedWord } from "./jieba/tag.ts";
export { foldScript } from "./script/fold-script.ts";
