import { parseLines, readTextFile, readZipMembers, type TextFile } from "../files/text-file.ts";
import { splitByGroup, mapSplits, deduplicateSplits, type LoadOptions, type Splits } from "../splits.ts";
import type { TaggedSentence } from "./tag-words.ts";

/** Date, page, article and paragraph. */
const LINE_ID = /^(\d{8}-\d\d-\d{3})-\d{3}\/m\s*/;
/** `[中央/n 电台/n]nt` in 1998, `[中央/n 电台/n]/nt` in 2014. `[/w` is the bracket itself. */
const COMPOUND_MARK = /(?<!\S)\[(?!\/)|(?<=\/\w+)\]\/?\w+/g;
const LINE = /^\S+\/\w+(?:\s+\S+\/\w+)*$/;
const TAG = /\/\w+(?:\s+|$)/g;
const SENTENCE_BOUNDARY = /(?<=[。！？]\/w\w*(?:\s+[”’』」）]\/w\w*)*)\s+(?![\s”’』」）。！？])/;

/** People's Daily of January 1998 with its parts of speech, split 80/10/10 by article. */
export async function loadPd1998(options: LoadOptions = {}): Promise<Splits<TaggedSentence>> {
  const archive = { members: ["199801.txt"], encoding: "gb18030" };
  const [file] = await readZipMembers("eval/pd1998/199801.zip", archive, options);
  return parseCorpus(file, options);
}

/** The CTE paper's own corpus, which must be obtained manually. Its lines have no ids, so it is split by paragraph. */
export async function loadPd2014(options: LoadOptions = {}): Promise<Splits<TaggedSentence>> {
  return parseCorpus(await readTextFile("eval/pd2014/2014.txt", options), options);
}

function parseCorpus(file: TextFile, options: LoadOptions): Splits<TaggedSentence> {
  const paragraphs = parseLines(file, {
    expected: "word/tag tokens with spaces between them",
    skip: new RegExp(`${LINE_ID.source}$`),
    parse(line) {
      const tokens = line.replace(LINE_ID, "").replace(COMPOUND_MARK, "");
      return LINE.test(tokens) ? { article: LINE_ID.exec(line)?.[1] ?? line, tokens } : undefined;
    },
  });
  const grouped = splitByGroup(
    paragraphs,
    { dev: 0.1, test: 0.1, getGroup: ({ article }) => article },
    options,
  );
  const sentences = mapSplits(grouped, (split) =>
    split.flatMap(({ tokens }) => tokens.split(SENTENCE_BOUNDARY)),
  );
  return mapSplits(
    deduplicateSplits(sentences, (tokens) => tokens.replace(TAG, ""), options),
    (split) => split.map(parseSentence),
  );
}

function parseSentence(sentence: string): TaggedSentence {
  const tokens = sentence.split(/\s+/);
  return {
    words: tokens.map((token) => token.slice(0, token.lastIndexOf("/"))),
    tags: tokens.map((token) => token.slice(token.lastIndexOf("/") + 1)),
  };
}
