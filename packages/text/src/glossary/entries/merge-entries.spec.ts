import { expect, it } from "vitest";
import { cleanEntries } from "./merge-entries.ts";

it("trims and merges definitions, examples and aliases without interpreting them", () => {
  const entries = [
    { word: " 甲（a） ", definitions: ["一", " "], aliases: ["乙 ", "甲（a）", ""] },
    { word: "丁", definitions: [], examples: [], aliases: [] },
    { word: "甲（a）", definitions: ["一", "**二**"], examples: ["例"], aliases: ["乙", "丙"] },
  ];
  const original = structuredClone(entries);
  expect(cleanEntries(entries)).toStrictEqual([
    { word: "甲（a）", definitions: ["一", "**二**"], examples: ["例"], aliases: ["乙", "丙"] },
    { word: "丁", definitions: [] },
  ]);
  expect(entries).toEqual(original);
});

it("reports the position of an invalid entry", () => {
  expect(() =>
    cleanEntries([
      { word: "甲", definitions: [] },
      { word: "\u200b", definitions: [] },
    ]),
  ).toThrow(
    expect.objectContaining({
      code: "GLOSSARY_INVALID_ENTRY",
      details: { entry: 2, field: "word", reason: "missing", word: "" },
    }),
  );
});
