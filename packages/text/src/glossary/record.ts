import type { Location, WarningCollector } from "./diagnostics.ts";

/** The fields of one row, object, line or section, before markup is removed and the headword is parsed. */
export interface GlossaryRecord {
  location: Location;
  headword: string;
  definitions: string[];
  examples: string[];
  /** Each string may list several aliases. */
  aliases: string[];
  /** True for JSON in the form of `GlossaryEntry`, whose strings are not interpreted. */
  isVerbatim?: boolean;
}

export interface ColumnOptions {
  /** The label or key of the words, or their column number from 1. */
  wordColumn?: string;
  /** The label or key of the definitions, or their column number from 1. */
  definitionColumn?: string;
  /** Accepts a word list, and suppresses the warning about entries that have no definition. */
  allowMissingDefinitions?: boolean;
}

export interface ParseContext extends ColumnOptions {
  file: string;
  sheet?: string;
  warnings: WarningCollector;
}

export function getLocation({ file, sheet }: ParseContext, line?: number): Location {
  return sheet === undefined ? { file, line } : { file, sheet, line };
}

export function createRecord(
  location: Location,
  headword: string,
  definitions: string[] = [],
): GlossaryRecord {
  return { location, headword, definitions, examples: [], aliases: [] };
}
