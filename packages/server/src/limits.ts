import { ApiError } from "./api-error.ts";
import { MAX_BODY_BYTES } from "./page/body-limit.ts";

export const MEGABYTE = 2 ** 20;

export { MAX_BODY_BYTES };
export const MAX_ENTRIES = 20_000;
/** Summed over the words, aliases, definitions and examples of one request. */
export const MAX_CHARACTERS = 4_000_000;
export const MAX_NEIGHBOURS = 1000;
/** The projection takes time cubic in the number of points. */
export const MAX_MAPPED_NEIGHBOURS = 100;
/** Compared with an estimate, before any inference. */
export const MAX_RESPONSE_BYTES = 128 * MEGABYTE;
/** The heap of the worker that parses an uploaded file. */
export const MAX_PARSER_HEAP_BYTES = 512 * MEGABYTE;
/** Summed over the bodies and responses of all requests in progress. Beyond it, requests fail with `busy`. */
export const MAX_BYTES_IN_FLIGHT = 256 * MEGABYTE;
/** Reserved for every request, which limits the concurrency to 4,096. */
export const REQUEST_OVERHEAD_BYTES = MEGABYTE / 16;

export function formatMegabytes(byteCount: number): string {
  return `${Math.ceil(byteCount / MEGABYTE)} MB`;
}

/** Each limit by the `reason` of its error. */
const LIMITS = {
  REQUEST_BODY_LIMIT: {
    limit: MAX_BODY_BYTES,
    message: `The request body exceeds ${formatMegabytes(MAX_BODY_BYTES)}.`,
  },
  REQUEST_ENTRY_LIMIT: { limit: MAX_ENTRIES, message: `The glossary has more than ${MAX_ENTRIES} entries.` },
  REQUEST_CHARACTER_LIMIT: {
    limit: MAX_CHARACTERS,
    message: `The glossary has more than ${MAX_CHARACTERS} characters.`,
  },
  RESPONSE_SIZE_LIMIT: {
    limit: MAX_RESPONSE_BYTES,
    message: `The response would exceed ${formatMegabytes(MAX_RESPONSE_BYTES)}.`,
  },
  PARSER_MEMORY_LIMIT: {
    limit: MAX_PARSER_HEAP_BYTES,
    message: `Parsing the file needs more than ${formatMegabytes(MAX_PARSER_HEAP_BYTES)} of memory.`,
  },
};

export type LimitReason = keyof typeof LIMITS;

export function createLimitError(reason: LimitReason, actual?: number): ApiError {
  const { limit, message } = LIMITS[reason];
  return new ApiError("too_large", {
    message: `${message} Split the glossary, or use the command xinci embed.`,
    reason,
    details: { limit, actual },
  });
}

export function checkLimit(reason: LimitReason, actual: number): void {
  if (actual > LIMITS[reason].limit) throw createLimitError(reason, actual);
}
