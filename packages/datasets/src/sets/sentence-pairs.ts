import {
  parseLines,
  readTextFiles,
  readZipMembers,
  type LineFormat,
  type TextFile,
} from "../files/text-file.ts";
import { splitByGroup, deduplicateSplits, normaliseText, type LoadOptions, type Splits } from "../splits.ts";

export interface SentencePair<Label = number> {
  first: string;
  second: string;
  label: Label;
}

export type Entailment = "entailment" | "neutral" | "contradiction";

const SPLITS = ["train", "dev", "test"];
const parseMatchLabel = (field: string) => (/^[01]$/.test(field) ? Number(field) : undefined);
const BQ = createPairFormat("_!_", "0 or 1", parseMatchLabel);
const LCQMC = createPairFormat("\t", "0 or 1", parseMatchLabel);
const STSB = createPairFormat("\t", "a score from 0 to 5", (field) =>
  /^\d(\.\d+)?$/.test(field) && Number(field) <= 5 ? Number(field) : undefined,
);
const XNLI = {
  ...createPairFormat("\t", "entailment, neutral or contradiction", (field) =>
    /^(entailment|neutral|contradiction)$/.test(field) ? (field as Entailment) : undefined,
  ),
  skip: /^text_a\s/,
};

/** Bank questions, labelled 1 where the two are paraphrases. */
export async function loadBq(options: LoadOptions = {}): Promise<Splits<SentencePair>> {
  const members = SPLITS.map((split) => `bq/${split}.txt`);
  return parsePublishedSplits(await readZipMembers("eval/bq/bq.zip", { members }, options), BQ, options);
}

/** Open-domain questions, labelled as BQ's are. `note` is set when the training split is absent. */
export async function loadLcqmc(
  options: LoadOptions = {},
): Promise<Splits<SentencePair> & { note?: string }> {
  const [dev, test, train] = await readTextFiles(
    ["eval/lcqmc/dev.txt", "eval/lcqmc/test.txt"],
    ["eval/lcqmc/train.txt"],
    options,
  );
  if (train) return parsePublishedSplits([train, dev, test], LCQMC, options);
  const grouped = splitByGroup(parseLines(dev, LCQMC), { dev: 0.1, getGroup: getUnorderedPairKey }, options);
  return {
    ...deduplicateSplits({ ...grouped, test: parseLines(test, LCQMC) }, getUnorderedPairKey, options),
    note: "LCQMC's training split (eval/lcqmc/train.txt) is absent, so train and dev are both taken from its dev split.",
  };
}

/** Sentence pairs labelled with a similarity from 0 to 5. */
export async function loadStsb(options: LoadOptions = {}): Promise<Splits<SentencePair>> {
  const files = SPLITS.map((split) => `eval/stsb/sts-b-${split}.txt`);
  return parsePublishedSplits(await readTextFiles(files, [], options), STSB, options);
}

/** XNLI's Chinese dev and test splits, pooled and split 70/10/20 by premise. */
export async function loadXnli(options: LoadOptions = {}): Promise<Splits<SentencePair<Entailment>>> {
  const files = await readTextFiles(["eval/xnli/dev.tsv", "eval/xnli/test.tsv"], [], options);
  const pairs = files.flatMap((file) => parseLines(file, XNLI));
  const grouped = splitByGroup(pairs, { dev: 0.1, test: 0.2, getGroup: ({ first }) => first }, options);
  return deduplicateSplits(grouped, ({ first, second }) => `${first}\0${second}`, options);
}

function parsePublishedSplits(
  files: TextFile[],
  format: LineFormat<SentencePair>,
  options: LoadOptions,
): Splits<SentencePair> {
  const [train, dev, test] = files.map((file) => parseLines(file, format));
  return deduplicateSplits({ train, dev, test }, getUnorderedPairKey, options);
}

function getUnorderedPairKey({ first, second }: SentencePair): string {
  return [normaliseText(first), normaliseText(second)].sort().join("\0");
}

function createPairFormat<Label>(
  separator: string,
  labels: string,
  parseLabel: (field: string) => Label | undefined,
): LineFormat<SentencePair<Label>> {
  return {
    expected: `two sentences and ${labels}, joined by ${separator === "\t" ? "tabs" : separator}`,
    parse(line) {
      const fields = line.split(separator).map((field) => field.trim());
      const [first, second] = fields;
      const label = fields.length === 3 && first && second ? parseLabel(fields[2]) : undefined;
      return label === undefined ? undefined : { first, second, label };
    },
  };
}
