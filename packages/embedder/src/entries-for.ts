import { cleanEntries, foldScript, type GlossaryEntry } from "@xinci/text";
import { listGlossaryWords } from "./aliases.ts";
import { computeLookupKey, computeSpellingDistance } from "./spelling-match.ts";

/** The entry's word, definitions and examples as one text, after `foldScript`. */
export function getFoldedText({ word, definitions, examples = [] }: GlossaryEntry): string {
  return foldScript([word, ...definitions, ...examples].join("\n"));
}

/** The word of the entry whose word or alias is spelt most like `word`. Words take precedence over aliases. */
function findEntryWord(word: string, entries: readonly GlossaryEntry[]): string | undefined {
  const lookupKey = computeLookupKey(word);
  const matches = entries.flatMap((entry) =>
    listGlossaryWords([entry])
      .filter((spelling) => computeLookupKey(spelling) === lookupKey)
      .map((spelling) => ({
        word: entry.word,
        distance: computeSpellingDistance(word, spelling),
        isAlias: Number(spelling !== entry.word),
      })),
  );
  matches.sort((a, b) => a.distance - b.distance || a.isAlias - b.isAlias || (a.word < b.word ? -1 : 1));
  return matches[0]?.word;
}

/**
 * `entry` merged with the glossary's entries for its word in either script, followed by the entries whose words
 * or aliases occur in it. An `entry` without definitions may also name a glossary entry by an alias or in another letter case.
 */
export function entriesFor(entry: GlossaryEntry, glossary: readonly GlossaryEntry[]): GlossaryEntry[] {
  const [query] = cleanEntries([entry]);
  const entries = cleanEntries(glossary);
  const matchedWord = (query.definitions.length === 0 && findEntryWord(query.word, entries)) || query.word;
  const key = foldScript(matchedWord);
  const word = foldScript(query.word) === key ? query.word : matchedWord;
  const matches = new Set(entries.filter((other) => foldScript(other.word) === key));
  const [mergedEntry] = cleanEntries([query, ...matches].map((match) => ({ ...match, word })));
  const text = getFoldedText(mergedEntry);
  const isMentioned = (other: GlossaryEntry) =>
    listGlossaryWords([other]).some((name) => text.includes(foldScript(name)));
  return [mergedEntry, ...entries.filter((other) => !matches.has(other) && isMentioned(other))];
}
