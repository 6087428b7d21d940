import { quoteText } from "@xinci/io";
import { createGlossaryError, type Location } from "./diagnostics.ts";
import { MAX_DEFINITION_LENGTH, MAX_TEXTS_PER_WORD, MAX_WORD_LENGTH } from "./limits.ts";

export interface GlossaryEntry {
  word: string;
  definitions: string[];
  examples?: string[];
  /** Other spellings or names of `word`, which get the same vector. */
  aliases?: string[];
}

type ListField = Exclude<keyof GlossaryEntry, "word">;

interface Violation {
  field: keyof GlossaryEntry;
  reason: "missing" | "too-long" | "too-many" | "control-character" | "not-text";
  message: string;
  limit?: number;
}

const CONTROL_OR_LONE_SURROGATE = /[\p{Cc}\p{Cs}\u2028\u2029]/u;

/** Throws `GLOSSARY_INVALID_ENTRY` if the entry is malformed or exceeds a limit. */
export function validateEntry(entry: GlossaryEntry, location: Location): void {
  const violation =
    findWordViolation(entry?.word, "word") ??
    findListViolation(entry, "definitions") ??
    findListViolation(entry, "examples") ??
    findListViolation(entry, "aliases");
  if (!violation) return;
  const { message, ...details } = violation;
  const word = typeof entry?.word === "string" ? entry.word.slice(0, MAX_WORD_LENGTH) : undefined;
  throw createGlossaryError("GLOSSARY_INVALID_ENTRY", location, message, { ...details, word });
}

function findWordViolation(word: unknown, field: "word" | "aliases"): Violation | undefined {
  const noun = field === "word" ? "word" : "alias";
  if (typeof word !== "string" || word.trim() === "") {
    return { field, reason: "missing", message: `the ${noun} is missing. Add it, or remove the entry.` };
  }
  if (word.length > MAX_WORD_LENGTH) {
    const message =
      `the ${noun} ${quoteText(word)} has ${word.length} characters, and the limit is ${MAX_WORD_LENGTH}. ` +
      "Check that it is not a definition.";
    return { field, reason: "too-long", message, limit: MAX_WORD_LENGTH };
  }
  if (!CONTROL_OR_LONE_SURROGATE.test(word)) return undefined;
  const message = `the ${noun} ${quoteText(word)} contains a line break, a tab or another unprintable character. Remove it.`;
  return { field, reason: "control-character", message };
}

function findListViolation(entry: GlossaryEntry, field: ListField): Violation | undefined {
  const texts: unknown = entry[field];
  if (texts === undefined && field !== "definitions") return undefined;
  if (!Array.isArray(texts) || !texts.every((text) => typeof text === "string")) {
    return {
      field,
      reason: "not-text",
      message: `the ${field} of ${quoteText(entry.word)} must be a list of strings.`,
    };
  }
  if (texts.length > MAX_TEXTS_PER_WORD) {
    const message = `${quoteText(entry.word)} has more than ${MAX_TEXTS_PER_WORD} ${field}. Remove some.`;
    return { field, reason: "too-many", message, limit: MAX_TEXTS_PER_WORD };
  }
  if (field === "aliases") {
    return texts.map((alias) => (alias.trim() ? findWordViolation(alias, field) : undefined)).find(Boolean);
  }
  const longText = texts.find((text) => text.length > MAX_DEFINITION_LENGTH);
  if (longText === undefined) return undefined;
  const message =
    `one of the ${field} of ${quoteText(entry.word)} has ${longText.length} characters, and the limit is ` +
    `${MAX_DEFINITION_LENGTH}. Shorten it to a few sentences.`;
  return { field, reason: "too-long", message, limit: MAX_DEFINITION_LENGTH };
}
