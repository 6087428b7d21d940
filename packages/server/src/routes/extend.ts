import { ReadableStream } from "node:stream/web";
import { encodeTable } from "@xinci/vectors";
import { MEGABYTE } from "../limits.ts";
import { defineRoute } from "../route.ts";
import { exportRequestSchema } from "../schemas.ts";
import { countVectors, validateEntries } from "../validate-entries.ts";
import { createAttachmentHeaders, reserveResponseBytes } from "../wire-formats.ts";

/** The encoder's buffer and the chunks that are queued between the threads. */
const STREAM_BUFFER_BYTES = 16 * MEGABYTE;
const COUNT_SCHEMA = { type: "integer" };

export const extendRoute = defineRoute({
  name: "extend",
  summary: "Stream the table with a glossary's words added, as `xinci extend --prune` writes it",
  inputSchema: exportRequestSchema,
  responseHeaders: {
    "Xinci-Added": { description: "The number of rows added.", schema: COUNT_SCHEMA },
    "Xinci-Kept": { description: "The number of words that the table already had.", schema: COUNT_SCHEMA },
    "Xinci-Removed": {
      description: "The number of previously added rows that the glossary lacks.",
      schema: COUNT_SCHEMA,
    },
    "Xinci-Skipped": { description: "The number of words without a vector.", schema: COUNT_SCHEMA },
  },
  async handleRequest({ entries, format }, { scheduler, signal, reservation, onError }) {
    const glossary = validateEntries(entries);
    const vectorBytes = countVectors(glossary) * scheduler.table.dimension * Float32Array.BYTES_PER_ELEMENT;
    reserveResponseBytes(reservation, vectorBytes + STREAM_BUFFER_BYTES);
    const extension = await scheduler.extendTable(glossary, signal);
    const { table, added, kept, skipped } = extension;

    async function* generateChunks(): AsyncGenerator<Uint8Array> {
      try {
        yield* encodeTable(table, format);
      } catch (error) {
        // The status has been sent, so the client only sees the connection end early.
        if (!signal.aborted) onError(error as Error);
        throw error;
      }
    }
    return {
      headers: {
        ...createAttachmentHeaders(`extended.${format}`),
        "xinci-added": String(added.length),
        "xinci-kept": String(kept.length),
        "xinci-removed": String(scheduler.countRemovedRows(extension)),
        "xinci-skipped": String(skipped.length),
      },
      body: ReadableStream.from(generateChunks()),
    };
  },
});
