import { PageError } from "./api-client.ts";
import { messages } from "./language.ts";

/** Returns the page's own message for the error's reason or, failing that, for its code. The server's is never shown. */
export function describeError(error: unknown): string {
  if (!(error instanceof PageError)) return messages.errors.internal;
  const { code, reason = "", details } = error;
  const message = messages.reasons[reason]?.(details) ?? messages.errors[code] ?? messages.errors.internal;
  return (code === "unreadable_glossary" ? messages.formatPosition(details) : "") + message;
}
