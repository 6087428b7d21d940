import { parentPort, workerData } from "node:worker_threads";
import { XinciError } from "@xinci/io";
import { readGlossary } from "@xinci/text";
import { ApiError, type ErrorBody } from "../api-error.ts";
import { convertLibraryError } from "../convert-library-error.ts";
import type { GlossaryAnswer, GlossaryQuery } from "../schemas.ts";
import { checkGlossarySize } from "../validate-entries.ts";

export interface ParseJob {
  bytes: Uint8Array;
  query: GlossaryQuery;
}

export type ParseResult = GlossaryAnswer | { error: ErrorBody };

const ENCODING_ERROR_CODES = ["GLOSSARY_ENCODING", "GLOSSARY_ENCODING_IS_UTF8", "UNKNOWN_ENCODING"];

async function parseUpload({ bytes, query }: ParseJob): Promise<ParseResult> {
  const warnings: string[] = [];
  const warningDetails: GlossaryAnswer["warningDetails"] = [];
  try {
    const entries = await readGlossary(bytes, {
      ...query,
      onWarning(message, { code, details }) {
        warnings.push(message);
        warningDetails.push({ reason: code, details });
      },
    });
    checkGlossarySize(entries);
    return { entries, warnings, warningDetails };
  } catch (cause) {
    const isEncodingError = cause instanceof XinciError && ENCODING_ERROR_CODES.includes(cause.code);
    const error = convertLibraryError(cause, isEncodingError ? "wrong_encoding" : "unreadable_glossary");
    if (error instanceof ApiError) return { error: error.body };
    throw error;
  }
}

parentPort!.postMessage(await parseUpload(workerData));
