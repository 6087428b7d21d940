import { ApiError } from "../api-error.ts";
import { defineRoute } from "../route.ts";
import { nearestRequestSchema, nearestResponseSchema } from "../schemas.ts";
import { BYTES_PER_NEIGHBOUR, decodeBase64, omitRowIndices, reserveResponseBytes } from "../wire-formats.ts";

export const nearestRoute = defineRoute({
  name: "nearest",
  summary: "List the table's nearest words for each of the given vectors",
  inputSchema: nearestRequestSchema,
  responseSchema: nearestResponseSchema,
  async handleRequest({ vectors, k }, { scheduler, signal, reservation }) {
    const { dimension } = scheduler.table;
    reserveResponseBytes(reservation, vectors.length * k * BYTES_PER_NEIGHBOUR);
    const queries = vectors.map(({ word, vector: base64 }, index) => {
      const vector = decodeBase64(base64, dimension);
      if (vector) return { word, vector };
      const field = `vectors[${index}].vector`;
      throw new ApiError("invalid_request", {
        message: `${field}: expected ${dimension} finite float32 values.`,
        reason: "REQUEST_FIELD",
        details: { field, dimension },
      });
    });
    return { neighbours: (await scheduler.findNeighbours(queries, k, signal)).map(omitRowIndices) };
  },
});
