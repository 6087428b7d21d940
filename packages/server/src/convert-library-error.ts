import { XinciError } from "@xinci/io";
import { ApiError, type ErrorCode } from "./api-error.ts";

/** Wraps a `XinciError` for the client, with its code, message and details unchanged. Returns other errors as they are. */
export function convertLibraryError(error: unknown, code: ErrorCode): unknown {
  if (!(error instanceof XinciError)) return error;
  return new ApiError(code, { message: error.message, reason: error.code, details: error.details });
}
