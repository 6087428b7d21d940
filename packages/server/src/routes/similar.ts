import { entriesFor, type GlossaryEntry, type WordVector } from "@xinci/embedder";
import type { Neighbour, VectorTable } from "@xinci/vectors";
import { ApiError } from "../api-error.ts";
import { MAX_MAPPED_NEIGHBOURS } from "../limits.ts";
import { projectToPlane } from "../project-to-plane.ts";
import { defineRoute, type RequestContext } from "../route.ts";
import {
  similarRequestSchema,
  similarResponseSchema,
  type MapPoint,
  type SimilarAnswer,
} from "../schemas.ts";
import { validateEntries } from "../validate-entries.ts";
import { omitRowIndices } from "../wire-formats.ts";

export const similarRoute = defineRoute({
  name: "similar",
  summary:
    "List the table's nearest words for a word: from its definitions if it has any, otherwise from its row",
  inputSchema: similarRequestSchema,
  responseSchema: similarResponseSchema,
  errorCodes: ["unknown_word", "no_evidence"],
  async handleRequest({ glossary, infer, k, explain, map, ...entry }, context): Promise<SimilarAnswer> {
    const { scheduler, signal } = context;
    const entries = validateEntries([entry, ...glossary], () => entriesFor(entry, glossary));
    const [{ word }] = entries;
    const source = entries[0].definitions.length > 0 ? "definitions" : infer ? "characters" : "table";
    const query =
      source === "table" ? getTableVector(word, context) : await embedFirstEntry(entries, explain, context);
    const [neighbours] = await scheduler.findNeighbours([query], k, signal);
    return {
      word,
      source,
      confidence: query.confidence,
      neighbours: omitRowIndices(neighbours),
      evidence: query.evidence,
      map: map
        ? computeMapPoints(
            { word, vector: query.vector },
            neighbours.slice(0, MAX_MAPPED_NEIGHBOURS),
            scheduler.table,
          )
        : undefined,
    };
  },
});

async function embedFirstEntry(
  entries: GlossaryEntry[],
  explain: boolean,
  { scheduler, signal }: RequestContext,
): Promise<WordVector> {
  const [{ word }] = entries;
  const { vectors } = await scheduler.embedGlossary(entries, { explain, signal });
  if (vectors[0]?.word === word) return vectors[0];
  throw new ApiError("no_evidence", {
    message: `The table holds no evidence for ${word}: none of its characters, and no word of its definitions. Define it in more common words.`,
    details: { word },
  });
}

/** The result has the table's spelling of `word`, which the search then excludes. */
function getTableVector(word: string, { scheduler }: RequestContext): WordVector {
  const row = scheduler.getRowIndex(word);
  if (row >= 0) return { word: scheduler.table.words[row], vector: scheduler.table.row(row) };
  throw new ApiError("unknown_word", {
    message: `The table has no vector for ${word}. Give its "definitions".`,
    details: { word },
  });
}

function computeMapPoints(query: WordVector, neighbours: Neighbour[], table: VectorTable): MapPoint[] {
  const words = [query, ...neighbours].map(({ word }) => word);
  const points = projectToPlane([query.vector, ...neighbours.map(({ index }) => table.row(index))]);
  return points.map((point, index) => ({ word: words[index], ...point }));
}
