import type { ErrorDetails } from "@xinci/io";

/** The HTTP status and the meaning of each error code. */
export const ERRORS = {
  invalid_request: { status: 400, description: "The body or the query is malformed." },
  forbidden: { status: 403, description: "The request is cross-site, or its Host header is not allowed." },
  not_found: { status: 404, description: "There is no such route." },
  unknown_word: { status: 404, description: "The table lacks the word, and no definition was given." },
  wrong_method: { status: 405, description: "The route takes another HTTP method." },
  too_large: { status: 413, description: "The request or its response exceeds a limit." },
  wrong_content_type: { status: 415, description: "The Content-Type header is not application/json." },
  no_evidence: {
    status: 422,
    description: "The table has none of the word's characters, and no word of its definitions.",
  },
  wrong_encoding: { status: 422, description: "The file is not in the requested encoding." },
  unreadable_glossary: { status: 422, description: "The file cannot be read as a glossary." },
  internal: { status: 500, description: "The server failed, and has logged the cause." },
  busy: { status: 503, description: "Too many requests are in progress. Retry after Retry-After seconds." },
} as const;

export type ErrorCode = keyof typeof ERRORS;

/** The `error` member of a failed request's response. */
export interface ErrorBody {
  code: ErrorCode;
  message: string;
  /** The stable code of the specific cause, such as the library's `GLOSSARY_ENCODING`. */
  reason?: string;
  details?: ErrorDetails;
}

/** An error that is reported to the client. */
export class ApiError extends Error {
  readonly body: ErrorBody;

  constructor(code: ErrorCode, { message, reason, details }: Partial<ErrorBody> = {}) {
    super(message ?? ERRORS[code].description);
    this.body = { code, message: this.message, reason, details };
  }
}
