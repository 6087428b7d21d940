import { z } from "zod";
import { ERRORS, type ErrorCode } from "./api-error.ts";
import {
  formatMegabytes,
  MAX_BODY_BYTES,
  MAX_CHARACTERS,
  MAX_ENTRIES,
  MAX_RESPONSE_BYTES,
} from "./limits.ts";
import type { Route } from "./route.ts";
import { errorResponseSchema, healthResponseSchema, schemaRegistry } from "./schemas.ts";
import { VERSION } from "./version.ts";

const FILE_CONTENT = { "application/octet-stream": { schema: { type: "string", format: "binary" } } };
const COMMON_ERROR_CODES: ErrorCode[] = ["forbidden", "internal"];

export function describeApi(routes: readonly Route[]): object {
  const { schemas } = z.toJSONSchema(schemaRegistry, { io: "input", uri: getSchemaUri });
  // With these keys, each schema would be a separate document.
  for (const schema of Object.values(schemas)) schema.$id = schema.$schema = undefined;
  const healthOperation = {
    operationId: "health",
    summary: "Report that the server is running, and the size of its table",
    responses: { 200: describeJsonResponse(healthResponseSchema), ...describeErrors(COMMON_ERROR_CODES) },
  };
  return {
    openapi: "3.1.0",
    info: {
      title: "xinci",
      version: VERSION,
      description:
        "Infers vectors for out-of-vocabulary Chinese words from their definitions, in the space of a vector table. " +
        `A request may hold ${formatMegabytes(MAX_BODY_BYTES)}, ${MAX_ENTRIES} entries and ${MAX_CHARACTERS} characters, and a response ${formatMegabytes(MAX_RESPONSE_BYTES)}.`,
      license: { name: "MIT", identifier: "MIT" },
    },
    paths: {
      "/api/health": { get: healthOperation },
      ...Object.fromEntries(
        routes.map((route) => [`/api/${route.name}`, { post: describeOperation(route) }]),
      ),
    },
    components: { schemas },
  };
}

function describeOperation(route: Route): object {
  const { name, summary, inputSchema, acceptsFile, responseSchema, responseHeaders, errorCodes = [] } = route;
  const codes: ErrorCode[] = [...errorCodes, ...COMMON_ERROR_CODES, "invalid_request", "too_large", "busy"];
  if (!acceptsFile) codes.push("wrong_content_type");
  return {
    operationId: name,
    summary,
    parameters: acceptsFile ? describeQuery(inputSchema) : undefined,
    requestBody: { required: true, content: acceptsFile ? FILE_CONTENT : describeJsonContent(inputSchema) },
    responses: {
      200: responseSchema
        ? describeJsonResponse(responseSchema)
        : { description: "The file.", content: FILE_CONTENT, headers: responseHeaders },
      ...describeErrors(codes),
    },
  };
}

function describeErrors(codes: readonly ErrorCode[]): object {
  return Object.fromEntries(
    Map.groupBy(codes, (code) => ERRORS[code].status)
      .entries()
      .map(([status, group]) => {
        const description = group.map((code) => `\`${code}\`: ${ERRORS[code].description}`).join(" ");
        return [status, describeJsonResponse(errorResponseSchema, description)];
      }),
  );
}

function describeQuery(querySchema: z.ZodType): object[] {
  const { properties = {} } = z.toJSONSchema(querySchema);
  return Object.entries(properties).map(([name, schema]) => ({ name, in: "query", schema }));
}

function describeJsonResponse(schema: z.ZodType, description = "The result."): object {
  return { description, content: describeJsonContent(schema) };
}

function describeJsonContent(schema: z.ZodType): object {
  return { "application/json": { schema: { $ref: getSchemaUri(schemaRegistry.get(schema)!.id) } } };
}

function getSchemaUri(id: string): string {
  return `#/components/schemas/${id}`;
}
