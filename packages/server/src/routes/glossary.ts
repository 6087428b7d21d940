import { once } from "node:events";
import pLimit from "p-limit";
import { ApiError } from "../api-error.ts";
import { createWorker } from "../create-worker.ts";
import { createLimitError, MAX_PARSER_HEAP_BYTES, MEGABYTE } from "../limits.ts";
import { defineRoute } from "../route.ts";
import { glossaryQuerySchema, glossaryResponseSchema, type GlossaryAnswer } from "../schemas.ts";
import type { ParseJob, ParseResult } from "./parse-glossary-thread.ts";

const limitConcurrency = pLimit(1);

export const glossaryRoute = defineRoute({
  name: "glossary",
  summary: "Parse a glossary file, in any format that xinci reads, into entries",
  inputSchema: glossaryQuerySchema,
  acceptsFile: true,
  responseSchema: glossaryResponseSchema,
  errorCodes: ["wrong_encoding", "unreadable_glossary"],
  handleRequest: (query, { signal }, bytes) => limitConcurrency(parseInWorker, { bytes, query }, signal),
});

/** A small workbook or archive can take seconds and a large heap to parse. A worker isolates both from other requests. */
async function parseInWorker(job: ParseJob, signal: AbortSignal): Promise<GlossaryAnswer> {
  signal.throwIfAborted();
  await using worker = createWorker("./routes/parse-glossary-thread", {
    workerData: job,
    resourceLimits: { maxOldGenerationSizeMb: MAX_PARSER_HEAP_BYTES / MEGABYTE },
  });
  const [result]: ParseResult[] = await once(worker, "message", { signal }).catch(
    (error: NodeJS.ErrnoException) => {
      throw error.code === "ERR_WORKER_OUT_OF_MEMORY" ? createLimitError("PARSER_MEMORY_LIMIT") : error;
    },
  );
  if ("error" in result) throw new ApiError(result.error.code, result.error);
  return result;
}
