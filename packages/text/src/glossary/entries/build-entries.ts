import { createGlossaryError } from "../diagnostics.ts";
import type { GlossaryEntry } from "../entry.ts";
import type { GlossaryRecord, ParseContext } from "../record.ts";
import { hasText, isSectionTitle } from "../text-patterns.ts";
import { parseHeadword, splitAliases } from "./parse-headword.ts";
import { mergeEntry } from "./merge-entries.ts";
import { stripMarkup } from "./strip-markup.ts";

/** Placeholders for a field that has no value. */
const PLACEHOLDER =
  /^\s*(?:#(?:N\/A|REF!|VALUE!|NAME\?)|N\/A|NULL|NaN|None|TODO|TBD|\\N|[-—/~]+|暂无|待补充)\s*$/i;
const TOTAL_LABEL = /^\s*(?:[合总總小][计計]|total)[:：]?\s*$/i;
const FORMULA_ERROR = /^#(?:N\/A|REF!|VALUE!|NAME\?)$/;

/** Maps the records of any format to one entry for each word. */
export function buildEntries(records: Iterable<GlossaryRecord>, context: ParseContext): GlossaryEntry[] {
  const { file, warnings } = context;
  const entriesByWord = new Map<string, GlossaryEntry>();
  for (const record of records) {
    const { location, headword, definitions, examples, aliases, isVerbatim } = record;
    const entry = isVerbatim
      ? { word: headword, definitions, examples, aliases }
      : convertRecord(record, context);
    if (entry) mergeEntry(entriesByWord, entry, location);
  }

  const entries = [...entriesByWord.values()];
  if (entries.length === 0) {
    throw createGlossaryError(
      "GLOSSARY_EMPTY",
      { file },
      "it has no entries. Give a word and its definition on each line or row.",
    );
  }
  for (const alias of removeAmbiguousAliases(entriesByWord))
    warnings.add("GLOSSARY_AMBIGUOUS_ALIASES", { file }, alias);
  if (!context.allowMissingDefinitions) {
    for (const { word, definitions } of entries) {
      if (definitions.length === 0) warnings.add("GLOSSARY_MISSING_DEFINITIONS", { file }, word);
    }
  }
  return entries;
}

/** Returns undefined for a record that is not an entry. */
function convertRecord(record: GlossaryRecord, { file, warnings }: ParseContext): GlossaryEntry | undefined {
  const headword = stripMarkup(record.headword);
  const definitions = cleanTexts(record.definitions);
  const examples = cleanTexts(record.examples);
  const isTitle = definitions.length + examples.length === 0 && isSectionTitle(headword);
  const isTotal = TOTAL_LABEL.test(headword) && !/\p{L}{3}/u.test(definitions.join());
  if (isTitle || isTotal || FORMULA_ERROR.test(headword)) {
    warnings.add("GLOSSARY_SKIPPED", record.location, record.location.line ? undefined : headword);
    return undefined;
  }
  // A headword that consists of markup, such as <br>, is a term about that markup.
  const { word, aliases, hasQualifier } = parseHeadword(hasText(headword) ? headword : record.headword);
  if (hasQualifier) warnings.add("GLOSSARY_DROPPED_QUALIFIERS", { file }, headword);
  if (record.aliases.length > 0) aliases.push(...cleanTexts(record.aliases).flatMap(splitAliases));
  return { word, definitions, examples, aliases };
}

function cleanTexts(texts: string[]): string[] {
  return texts.length === 0
    ? texts
    : texts.map(stripMarkup).filter((text) => hasText(text) && !PLACEHOLDER.test(text));
}

/** Removes and returns the aliases that are the word or an alias of another entry: a word has only one vector. */
function removeAmbiguousAliases(entriesByWord: Map<string, GlossaryEntry>): Set<string> {
  const seen = new Set<string>();
  const ambiguous = new Set<string>();
  const aliasedEntries = entriesByWord
    .values()
    .filter(({ aliases }) => aliases)
    .toArray();
  for (const alias of aliasedEntries.flatMap(({ aliases }) => aliases!)) {
    (seen.has(alias) || entriesByWord.has(alias) ? ambiguous : seen).add(alias);
  }
  for (const entry of aliasedEntries) {
    entry.aliases = entry.aliases!.filter((alias) => !ambiguous.has(alias));
    if (entry.aliases.length === 0) delete entry.aliases;
  }
  return ambiguous;
}
