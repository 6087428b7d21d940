import { z } from "zod";
import { ApiError } from "./api-error.ts";
import { createLimitError, MAX_ENTRIES } from "./limits.ts";

const MAX_MESSAGE_LENGTH = 300;
const utf8Decoder = new TextDecoder("utf-8", { fatal: true });

export function parseJson(body: Uint8Array, contentType = ""): unknown {
  if (!/^application\/json\s*(;|$)/i.test(contentType)) {
    throw new ApiError("wrong_content_type", {
      message: "Send JSON, with the header Content-Type: application/json.",
    });
  }
  try {
    return JSON.parse(utf8Decoder.decode(body));
  } catch (error) {
    const message =
      error instanceof SyntaxError
        ? `The body is not valid JSON: ${error.message}.`
        : "The body is not valid UTF-8. Convert it from its present encoding, such as GBK.";
    throw new ApiError("invalid_request", { message, reason: "REQUEST_JSON" });
  }
}

export function validateInput<Input>(schema: z.ZodType<Input>, input: unknown): Input {
  const { data, error } = schema.safeParse(input);
  if (!error) return data;
  const [issue] = error.issues;
  const isArrayTooLong = issue.code === "too_big" && issue.origin === "array";
  if (isArrayTooLong && issue.maximum === MAX_ENTRIES) throw createLimitError("REQUEST_ENTRY_LIMIT");
  const field = z.core.toDotPath(issue.path);
  const entryIndex = issue.path[0] === "entries" ? issue.path[1] : undefined;
  throw new ApiError(isArrayTooLong ? "too_large" : "invalid_request", {
    message: `${field || "The request"}: ${issue.message.slice(0, MAX_MESSAGE_LENGTH)}`,
    reason: issue.code === "too_big" ? "REQUEST_FIELD_LIMIT" : "REQUEST_FIELD",
    details: {
      field,
      entry: typeof entryIndex === "number" ? entryIndex + 1 : undefined,
      limit: issue.code === "too_big" ? Number(issue.maximum) : undefined,
    },
  });
}
