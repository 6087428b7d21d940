import { formatGlossary } from "@xinci/text";
import { defineRoute } from "../route.ts";
import { exportGlossaryRequestSchema } from "../schemas.ts";
import { validateEntries } from "../validate-entries.ts";
import { createAttachmentHeaders } from "../wire-formats.ts";

export const exportGlossaryRoute = defineRoute({
  name: "export-glossary",
  summary: "Return entries as a glossary file that xinci reads back unchanged",
  inputSchema: exportGlossaryRequestSchema,
  async handleRequest({ entries, format }, { reservation }) {
    const body = new TextEncoder().encode(formatGlossary(validateEntries(entries), { format }));
    reservation.reserve(body.length);
    return { headers: createAttachmentHeaders(`glossary.${format}`), body };
  },
});
