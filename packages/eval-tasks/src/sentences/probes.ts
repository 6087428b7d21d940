import { Random } from "@xinci/core";
import { mapSplits, type LabelledText, type Splits, type TreebankToken } from "@xinci/datasets";
import { countOccurrences } from "@xinci/lexicon";
import { computeMean } from "../metrics/statistics.ts";

export const PROBE_NAMES = ["Sentence_Len", "Voice", "SubjNum", "BShift"] as const;
export type ProbeName = (typeof PROBE_NAMES)[number];

export interface ProbeOptions {
  /** Label Voice and SubjNum by the main clause, as the paper's text says. Its class counts are of all clauses. */
  mainClauseOnly?: boolean;
  seed?: number;
}

type Sentence = readonly TreebankToken[];

/** The SEMTS-BERT paper's four probing tasks, in the treebank's own splits. */
export function deriveProbes(
  treebank: Splits<Sentence>,
  { mainClauseOnly = false, seed = 1 }: ProbeOptions = {},
): Record<ProbeName, Splits<LabelledText>> {
  const deriveSplits = (createExamples: (sentence: Sentence) => LabelledText[]) =>
    mapSplits(treebank, (sentences) => sentences.flatMap(createExamples));
  const selectTokens = (sentence: Sentence) =>
    sentence.filter(({ head }) => !mainClauseOnly || sentence[head]?.head === -1);
  const meanLength = computeMean(treebank.train.map((sentence) => joinTokens(sentence).length));
  return {
    Sentence_Len: deriveSplits((sentence) => [
      createExample(sentence, joinTokens(sentence).length > meanLength ? "long" : "short"),
    ]),
    Voice: deriveSplits((sentence) => [
      createExample(sentence, selectTokens(sentence).some(isPassiveMarker) ? "passive" : "active"),
    ]),
    SubjNum: deriveSplits((sentence) => {
      const subjects = selectTokens(sentence).filter(({ relation }) => relation.startsWith("nsubj"));
      const plural = subjects.some(({ features }) => features.includes("Number=Plur"));
      return subjects.length > 0 ? [createExample(sentence, plural ? "plural" : "singular")] : [];
    }),
    BShift: deriveSplits((sentence) => {
      const shifted = swapAdjacentWords(sentence, new Random(seed, "BShift", joinTokens(sentence)));
      return shifted ? [createExample(sentence, "intact"), createExample(shifted, "shifted")] : [];
    }),
  };
}

/** For each class, its number of examples in each split. */
export function countClasses(
  splits: Splits<{ label: string }>,
): Record<string, Record<keyof typeof splits, number>> {
  const [train, dev, test] = [splits.train, splits.dev, splits.test].map((items) =>
    countOccurrences(items.map(({ label }) => label)),
  );
  const labels = [...new Set([...train.keys(), ...dev.keys(), ...test.keys()])].sort();
  return Object.fromEntries(
    labels.map((label) => [
      label,
      { train: train.get(label) ?? 0, dev: dev.get(label) ?? 0, test: test.get(label) ?? 0 },
    ]),
  );
}

function isPassiveMarker({ relation, features }: TreebankToken): boolean {
  return relation.endsWith("pass") || features.includes("Voice=Pass");
}

/** Swaps two adjacent words. Punctuation is never moved, since that is detectable without syntax. */
function swapAdjacentWords(sentence: Sentence, random: Random): Sentence | undefined {
  const positions = [...sentence.keys()].slice(1).filter((position) => {
    const [a, b] = [sentence[position - 1], sentence[position]];
    return a.pos !== "PUNCT" && b.pos !== "PUNCT" && a.form + b.form !== b.form + a.form;
  });
  if (positions.length === 0) return undefined;
  const position = positions[random.nextInteger(positions.length)];
  return sentence.toSpliced(position - 1, 2, sentence[position], sentence[position - 1]);
}

function joinTokens(sentence: Sentence): string {
  return sentence.map(({ form }) => form).join("");
}

function createExample(sentence: Sentence, label: string): LabelledText {
  return { text: joinTokens(sentence), label };
}
