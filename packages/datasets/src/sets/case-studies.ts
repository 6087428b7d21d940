import { splitSentences, type GlossaryEntry } from "@xinci/text";
import { z } from "zod";
import { createJsonLinesFormat } from "../files/json-lines.ts";
import type { DataOptions } from "../files/locate.ts";
import { parseLines, readTextFiles } from "../files/text-file.ts";

/** The words of the CTE paper's Table V. 准备金 replaces 备付金, which the reference table lacks. */
export const RANKING_WORDS = ["人民网", "准备金", "唢呐"];

/** The nine traditional medicines of the SEMTS-BERT paper's Figure 10. */
export const MEDICINES = "砂仁 腽肭脐 枳壳 枳实 紫河车 阿胶 白药 膏药 槐豆".split(" ");

const ESSENTIAL = "缬氨酸 亮氨酸 异亮氨酸 苯丙氨酸 色氨酸 甲硫氨酸 苏氨酸 赖氨酸 组氨酸".split(" ");
const HYDROPHOBIC = "丙氨酸 缬氨酸 亮氨酸 异亮氨酸 脯氨酸 苯丙氨酸 色氨酸 甲硫氨酸".split(" ");
const HYDROPHILIC =
  "甘氨酸 丝氨酸 苏氨酸 半胱氨酸 酪氨酸 天冬酰胺 谷氨酰胺 天冬氨酸 谷氨酸 赖氨酸 精氨酸 组氨酸".split(" ");

/** The amino acids of the CTE paper's Figure 2, with the two properties by which it colours them. */
export const AMINO_ACIDS = [...HYDROPHOBIC, ...HYDROPHILIC].map((word) => ({
  word,
  hydrophilic: HYDROPHILIC.includes(word),
  essential: ESSENTIAL.includes(word),
}));

const TEXT = createJsonLinesFormat(z.object({ word: z.string(), text: z.string() }));
const CROSS_REFERENCE = /^(?:参见|也作)「/;
/** A sentence as short as 植物名。 is joined to its neighbour. */
const MIN_SHOT_LENGTH = 8;

/** Each word's definitions, split into sentences to form the papers' shots, with its usages as examples. */
export async function loadCaseStudies(
  options: DataOptions = {},
): Promise<Required<Omit<GlossaryEntry, "aliases">>[]> {
  const files = await readTextFiles(
    ["case-studies/definitions.jsonl", "case-studies/usages.jsonl"],
    [],
    options,
  );
  const [definitions, usages] = files.map((file) => parseLines(file, TEXT));
  return [...new Set([...definitions, ...usages].map(({ word }) => word))].map((word) => {
    const selectTexts = (rows: typeof usages) =>
      rows.filter((row) => row.word === word).map(({ text }) => text);
    return {
      word,
      definitions: selectTexts(definitions).flatMap(splitIntoShots),
      examples: selectTexts(usages),
    };
  });
}

function splitIntoShots(definition: string): string[] {
  const shots: string[] = [];
  for (const sentence of splitSentences(definition).filter((text) => !CROSS_REFERENCE.test(text))) {
    const startsNewShot =
      shots.length === 0 || Math.min(sentence.length, shots.at(-1)!.length) >= MIN_SHOT_LENGTH;
    shots.push(startsNewShot ? sentence : shots.pop() + sentence);
  }
  return shots;
}
