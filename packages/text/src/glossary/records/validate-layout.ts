import { quoteText, type XinciError } from "@xinci/io";
import { createGlossaryError, type Location } from "../diagnostics.ts";
import { getLocation, type ParseContext } from "../record.ts";
import { isMajority, isProse } from "../text-patterns.ts";

/** A short text followed by a separator, which is more likely to be an entry than a wrapped line. */
const ENTRY_START = /^\s*(?!\d+[.)] )[^\s，。、（(「“]{1,12}(?:[\t：:,; \u3000]|——)/;
/** A Chinese word followed by a space and a gloss, or any word followed by numbers. */
const SPACE_SEPARATED_FIELDS = /\p{sc=Han}\s+\p{sc=Han}|\S\s+-?[\d.]+(?:\s+\S+)*$/u;

/** Throws unless `text` can continue the definition on the preceding line. */
export function validateContinuation(text: string, followsDefinition: boolean, location: Location): void {
  if (!followsDefinition || ENTRY_START.test(text)) throw createSeparatorError(text, location);
}

/** Throws unless `words` are a word list and the options allow one. */
export function validateWordList(words: string[], context: ParseContext): void {
  if (words.length === 0) return;
  const location = getLocation(context);
  const sentences = words.filter(isProse);
  if (sentences.length > words.length / 10) throw createSeparatorError(sentences[0], location);
  if (isMajority(words, (word) => SPACE_SEPARATED_FIELDS.test(word)))
    throw createSeparatorError(words[0], location);
  if (context.allowMissingDefinitions) return;
  throw createGlossaryError(
    "GLOSSARY_NO_DEFINITIONS",
    location,
    "it lists words without definitions. Add a tab or a colon and a definition after each word.",
  );
}

export function createSeparatorError(text: string, location: Location): XinciError {
  return createGlossaryError(
    "GLOSSARY_LAYOUT",
    location,
    `${quoteText(text)} lacks the separator between a word and its definition. Use the same one, such as a tab ` +
      "or a colon, on every line, and keep each entry on one line.",
    { text },
  );
}
