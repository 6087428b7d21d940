import { parseLines, readZipMembers } from "../files/text-file.ts";
import { splitByGroup, mapSplits, deduplicateSplits, type LoadOptions, type Splits } from "../splits.ts";
import { tagWords, type Span, type TaggedSentence } from "./tag-words.ts";

const TYPES: Record<string, string> = { nr: "PER", ns: "LOC", nt: "ORG" };
const LINE = /^\S+\/(?:o|n[rst])(?:\s+\S+\/(?:o|n[rst]))*$/;
const TAG = /\/(?:o|n[rst])(?:\s+|$)/g;

/** MSRA's sentences with BIO tags, with both published splits segmented again. Dev is a tenth of the training split. */
export async function loadMsra(options: LoadOptions = {}): Promise<Splits<TaggedSentence>> {
  const members = ["msraner/train1.txt", "msraner/testright1.txt"];
  const [training, test] = (await readZipMembers("eval/msra/msraner.zip", { members }, options)).map((file) =>
    parseLines(file, {
      expected: "text/tag spans tagged o, nr, ns or nt",
      parse: (line) => (LINE.test(line) ? { line, text: line.replace(TAG, "") } : undefined),
    }),
  );
  const grouped = { ...splitByGroup(training, { dev: 0.1, getGroup: ({ text }) => text }, options), test };
  return mapSplits(
    deduplicateSplits(grouped, ({ text }) => text, options),
    (split) => split.map(({ line }) => tagWords(line.split(/\s+/).map(parseSpan))),
  );
}

function parseSpan(token: string): Span {
  const slashIndex = token.lastIndexOf("/");
  return { text: token.slice(0, slashIndex), type: TYPES[token.slice(slashIndex + 1)] };
}
