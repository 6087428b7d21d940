import { parseLines, readTextFile } from "../files/text-file.ts";
import { splitByGroup, mapSplits, deduplicateSplits, type LoadOptions, type Splits } from "../splits.ts";
import { joinSpans, tagWords, type Span, type TaggedSentence } from "./tag-words.ts";

const MARKUP = /(\{\{\w+:|\}\})/;
const SENTENCE_END = /(?<=[。！？!?][”’」』）)]*)(?![。！？!?”’」』）)])|(?<=\n)/;
const ENDS_SENTENCE = /[。！？!?][”’」』）)]*$|\n$/;

/** Boson's sentences with BIO tags, split 70/30 by document. Dev is a tenth of the 70. */
export async function loadBoson(options: LoadOptions = {}): Promise<Splits<TaggedSentence>> {
  const documents = parseLines(await readTextFile("eval/boson/BosonNLP_NER_6C.txt", options), {
    expected: "text in which each {{type: is closed by }}",
    parse: parseMarkup,
  });
  const grouped = splitByGroup(documents, { dev: 0.07, test: 0.3, getGroup: joinSpans }, options);
  const sentences = mapSplits(grouped, (split) => split.flatMap(splitBetweenEntities));
  return mapSplits(deduplicateSplits(sentences, joinSpans, options), (split) => split.map(tagWords));
}

/** Of nested tags, only the outermost is kept. */
function parseMarkup(line: string): Span[] | undefined {
  const spans: Span[] = [{ text: "" }];
  let depth = 0;
  for (const [index, part] of line.replaceAll("\\n", "\n").split(MARKUP).entries()) {
    if (index % 2 === 0) spans.at(-1)!.text += part;
    else if (part !== "}}") {
      if (++depth === 1) spans.push({ text: "", type: part.slice(2, -1) });
    } else if (--depth === 0) spans.push({ text: "" });
    if (depth < 0) return undefined;
  }
  return depth === 0 ? spans : undefined;
}

function splitBetweenEntities(document: readonly Span[]): Span[][] {
  const sentences: Span[][] = [[]];
  for (const span of document) {
    for (const part of span.type ? [span] : span.text.split(SENTENCE_END).map((text) => ({ text }))) {
      sentences.at(-1)!.push(part);
      if (!span.type && ENDS_SENTENCE.test(part.text)) sentences.push([]);
    }
  }
  return sentences.filter((spans) => joinSpans(spans).trim() !== "");
}
