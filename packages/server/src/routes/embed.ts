import { defineRoute } from "../route.ts";
import { embedRequestSchema, embedResponseSchema } from "../schemas.ts";
import { countVectors, validateEntries } from "../validate-entries.ts";
import {
  BYTES_PER_NEIGHBOUR,
  BYTES_PER_VALUE,
  encodeBase64,
  encodeNumbers,
  omitRowIndices,
  reserveResponseBytes,
} from "../wire-formats.ts";

const VECTOR_ENCODERS = { numbers: encodeNumbers, base64: encodeBase64, none: () => undefined };
const BYTES_PER_EXPLANATION = 1000;

export const embedRoute = defineRoute({
  name: "embed",
  summary: "Infer a vector for each word of a glossary, including words that the table has",
  inputSchema: embedRequestSchema,
  responseSchema: embedResponseSchema,
  async handleRequest({ entries, vectorFormat, k, explain }, { scheduler, signal, reservation }) {
    const { dimension } = scheduler.table;
    const glossary = validateEntries(entries);
    const bytesPerVector =
      dimension * BYTES_PER_VALUE[vectorFormat] +
      k * BYTES_PER_NEIGHBOUR +
      (explain ? BYTES_PER_EXPLANATION : 0);
    reserveResponseBytes(reservation, countVectors(glossary) * bytesPerVector);

    const { vectors, skipped } = await scheduler.embedGlossary(glossary, { explain, signal });
    const neighbours = k > 0 ? await scheduler.findNeighbours(vectors, k, signal) : undefined;
    return {
      dimension,
      vectors: vectors.map(({ word, vector, aliases, confidence, evidence }, index) => ({
        word,
        aliases,
        confidence,
        evidence,
        neighbours: neighbours && omitRowIndices(neighbours[index]),
        vector: VECTOR_ENCODERS[vectorFormat](vector),
      })),
      skipped,
    };
  },
});
