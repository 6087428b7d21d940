import { buffer } from "node:stream/consumers";
import { encodeTable } from "@xinci/vectors";
import { defineRoute } from "../route.ts";
import { exportRequestSchema } from "../schemas.ts";
import { countVectors, validateEntries } from "../validate-entries.ts";
import { BYTES_PER_VALUE, createAttachmentHeaders, reserveResponseBytes } from "../wire-formats.ts";

export const exportRoute = defineRoute({
  name: "export",
  summary: "Return a glossary's vectors as the file that `xinci embed -o` writes",
  inputSchema: exportRequestSchema,
  responseHeaders: {
    "Xinci-Skipped": { description: "The number of words without a vector.", schema: { type: "integer" } },
    "Xinci-Warning": {
      description: "The words that were renamed for the format; percent-encoded.",
      schema: { type: "string" },
    },
  },
  async handleRequest({ entries, format }, { scheduler, signal, reservation }) {
    const glossary = validateEntries(entries);
    reserveResponseBytes(
      reservation,
      countVectors(glossary) * scheduler.table.dimension * BYTES_PER_VALUE[format],
    );
    const { table, skipped } = await scheduler.embedGlossary(glossary, { signal });

    const fileName = `vectors.${format}`;
    const headers = createAttachmentHeaders(fileName);
    headers["xinci-skipped"] = String(skipped.length);
    const chunks = encodeTable(table, format, {
      onWarning: (message) => (headers["xinci-warning"] = encodeURIComponent(`${fileName}: ${message}`)),
    });
    return { headers, body: new Uint8Array(await buffer(chunks)) };
  },
});
