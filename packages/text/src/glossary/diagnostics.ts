import { quoteText, XinciError, type ErrorDetails } from "@xinci/io";
import { formatList, MAX_LISTED_ITEMS, type OnWarning } from "../messages.ts";

/** A position in the input. Numbers start at 1, and `line` is the row number in a worksheet. */
export interface Location {
  file?: string;
  sheet?: string;
  line?: number;
  /** The position among the entries, for input without line numbers. */
  entry?: number;
}

const WARNING_DESCRIPTIONS = {
  GLOSSARY_MISSING_DEFINITIONS: "no definition for",
  GLOSSARY_DROPPED_QUALIFIERS: "removed the bracketed qualifier from",
  GLOSSARY_AMBIGUOUS_ALIASES: "ignored aliases that belong to several entries:",
  GLOSSARY_SKIPPED: "found no entry in",
  GLOSSARY_JOINED_LINES: "continued the preceding entry with",
  GLOSSARY_JOINED_CELLS: "joined surplus cells to the definition in",
  GLOSSARY_DOUBTFUL_ENTRIES: "read an entry, which may be a header or a wrapped line, from",
};

export type WarningCode = keyof typeof WARNING_DESCRIPTIONS;

/** Groups warnings by code and file, so that each group is reported once. */
export class WarningCollector {
  readonly #groups = new Map<string, { code: WarningCode; location: Location; items: (string | number)[] }>();

  /** `item` is a word or a name. Without it, the warning lists `location.line`. */
  add(code: WarningCode, { file, sheet, line }: Location, item?: string): void {
    const key = `${code} ${typeof item} ${file} ${sheet}`;
    this.#groups
      .getOrInsertComputed(key, () => ({ code, location: { file, sheet }, items: [] }))
      .items.push(item ?? line!);
  }

  report(onWarning?: OnWarning): void {
    for (const { code, location, items } of this.#groups.values()) {
      const list =
        typeof items[0] === "number"
          ? `${getLineUnit(location)} ${formatList(items.toSorted((a, b) => Number(a) - Number(b)))}`
          : formatList(items.map((item) => quoteText(String(item))));
      onWarning?.(`${formatLocation(location)}: ${WARNING_DESCRIPTIONS[code]} ${list}.`, {
        code,
        details: { ...location, count: items.length, items: items.slice(0, MAX_LISTED_ITEMS).map(String) },
      });
    }
  }
}

export function createGlossaryError(
  code: `GLOSSARY_${string}`,
  location: Location,
  message: string,
  details?: ErrorDetails,
  cause?: unknown,
): XinciError {
  return new XinciError(code, `${formatLocation(location)}: ${message}`, {
    details: { ...location, ...details },
    ...(cause !== undefined && { cause }),
  });
}

/** `cause` is the error of the parser for `format`. */
export function createSyntaxError(format: string, location: Location, cause: unknown): XinciError {
  const reason = (cause as Error).message.replace(/\n\n.*/s, "").replace(/\s+/g, " ");
  const message = `invalid ${format} (${reason}). Correct the syntax.`;
  return createGlossaryError("GLOSSARY_SYNTAX", location, message, { format }, cause);
}

function formatLocation(location: Location): string {
  const { file, sheet, line, entry } = location;
  if (file === undefined) return `Glossary entry ${entry}`;
  const parts = [
    file,
    sheet && `sheet ${quoteText(sheet)}`,
    line && `${getLineUnit(location)} ${line}`,
    entry && `entry ${entry}`,
  ];
  return parts.filter(Boolean).join(", ");
}

function getLineUnit({ sheet }: Location): string {
  return sheet === undefined ? "line" : "row";
}
