import { parseLines, readTextFiles, type TextFile } from "../files/text-file.ts";
import { mapSplits, deduplicateSplits, type LoadOptions, type Splits } from "../splits.ts";

export interface TreebankToken {
  /** In simplified script. */
  form: string;
  /** As the treebank has it, in traditional script. */
  original: string;
  /** The universal part of speech. */
  pos: string;
  /** Such as `Number=Plur`. */
  features: string[];
  /** The index of the token that this one depends on; -1 for the root. */
  head: number;
  relation: string;
}

const CONLLU_COLUMNS = 10;

/** The CoNLL 2017 Chinese treebank: each sentence as its tokens. */
export async function loadTreebank(options: LoadOptions = {}): Promise<Splits<TreebankToken[]>> {
  const names = ["train", "dev", "test"].map((split) => `eval/ud-gsd/zh-ud-${split}.conllu`);
  const [train, dev, test] = (await readTextFiles(names, [], options)).map(parseConllu);
  const deduplicated = deduplicateSplits(
    { train, dev, test },
    (tokens) => tokens.map(({ original }) => original).join(""),
    options,
  );
  const { Converter } = await import("opencc-js/t2cn");
  const simplify = Converter({ from: "tw", to: "cn" });
  return mapSplits(deduplicated, (sentences) =>
    sentences.map((tokens) => tokens.map((token) => ({ form: simplify(token.original), ...token }))),
  );
}

function parseConllu(file: TextFile): Omit<TreebankToken, "form">[][] {
  const rows = parseLines(file, {
    expected: `a token's ${CONLLU_COLUMNS} CoNLL-U columns`,
    // Comments, multiword tokens and empty nodes.
    skip: /^#|^\d+[-.]\d+\t/,
    parse(line) {
      const columns = line.split("\t");
      return columns.length === CONLLU_COLUMNS && /^\d+ \d+$/.test(`${columns[0]} ${columns[6]}`)
        ? columns
        : undefined;
    },
  });
  const sentences: Omit<TreebankToken, "form">[][] = [];
  for (const [id, original, , pos, , features, head, relation] of rows) {
    if (id === "1" || sentences.length === 0) sentences.push([]);
    sentences.at(-1)!.push({
      original,
      pos,
      features: features === "_" ? [] : features.split("|"),
      head: Number(head) - 1,
      relation,
    });
  }
  return sentences;
}
