import type { ErrorDetails } from "@xinci/io";

/** `code` is stable across releases; `message` is not. */
export type OnWarning = (message: string, warning: { code: string; details: ErrorDetails }) => void;

export const MAX_LISTED_ITEMS = 10;

/** Joins the first `MAX_LISTED_ITEMS` items and counts the remainder. */
export function formatList(items: readonly (string | number)[]): string {
  const omittedCount = items.length - MAX_LISTED_ITEMS;
  return items.slice(0, MAX_LISTED_ITEMS).join(", ") + (omittedCount > 0 ? ` and ${omittedCount} more` : "");
}
