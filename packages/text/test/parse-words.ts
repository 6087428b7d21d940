import { parseGlossary, type ParseGlossaryOptions } from "../src/glossary/parse-glossary.ts";

export const [A, B] = ["夜里给电池充电的做法。", "放在阳台上的小菜园。"];
export const EXPECTED_WORDS = { 谷充: [A], 阳台农场: [B] };

/** Returns the definitions of each word, and the warning messages. */
export function parseWords(name: string, text: string, options?: ParseGlossaryOptions) {
  const warnings: string[] = [];
  const entries = parseGlossary(text, { ...options, name, onWarning: (message) => warnings.push(message) });
  return { words: Object.fromEntries(entries.map(({ word, definitions }) => [word, definitions])), warnings };
}
