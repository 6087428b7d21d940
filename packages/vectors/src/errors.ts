import { XinciError, type ErrorDetails } from "@xinci/io";

/** Prefixes a XinciError's message with its context, such as a line number. Other errors are returned unchanged. */
export function addErrorContext(context: string, cause: unknown, details: ErrorDetails = {}): unknown {
  if (!(cause instanceof XinciError)) return cause;
  return new XinciError(cause.code, `${context}: ${cause.message}`, {
    details: { ...cause.details, ...details },
    cause,
  });
}

export function createInvalidTableError(message: string): XinciError {
  return new XinciError("TABLE_INVALID", message);
}

export function createChangedFileError(file: string): XinciError {
  return new XinciError(
    "TABLE_CHANGED",
    `Cannot read ${file}: it has changed since it was opened. Start again.`,
    { details: { file } },
  );
}

/** As in "1 value" and "2 values". */
export function formatCount(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
