import { expect, it } from "vitest";
import { validateEntry, type GlossaryEntry } from "./entry.ts";
import { MAX_DEFINITION_LENGTH, MAX_TEXTS_PER_WORD, MAX_WORD_LENGTH } from "./limits.ts";

it("accepts an entry at the limits", () => {
  const entry = { word: "词".repeat(MAX_WORD_LENGTH), definitions: ["义".repeat(MAX_DEFINITION_LENGTH)] };
  expect(() => validateEntry(entry, { entry: 1 })).not.toThrow();
});

it.each([
  [null, /^Glossary entry 3: the word is missing/],
  [{ word: " ", definitions: [] }, /^Glossary entry 3: the word is missing/],
  [{ word: "词".repeat(MAX_WORD_LENGTH + 1), definitions: [] }, /201 characters, and the limit is 200/],
  [{ word: "甲\n乙", definitions: [] }, /"甲\\n乙" contains a line break/],
  [{ word: "甲\ud800", definitions: [] }, /unprintable/],
  [{ word: "甲", definitions: [], aliases: "乙" }, /aliases of "甲" must be a list of strings/],
  [{ word: "甲", definitions: [], aliases: ["乙\t丙"] }, /the alias "乙\\t丙" contains/],
  [{ word: "甲", definitions: "乙" }, /definitions of "甲" must be a list of strings/],
  [{ word: "甲", definitions: [], examples: [1] }, /examples of "甲" must be a list of strings/],
  [{ word: "甲", definitions: ["义".repeat(MAX_DEFINITION_LENGTH + 1)] }, /20001 characters/],
  [{ word: "甲", definitions: Array(MAX_TEXTS_PER_WORD + 1).fill("乙") }, /more than 1000 definitions/],
])("rejects invalid entry %#", (entry, message) => {
  expect(() => validateEntry(entry as GlossaryEntry, { entry: 3 })).toThrow(message);
});
