import { MAX_DEFINITION_LENGTH, MAX_TEXTS_PER_WORD, MAX_WORD_LENGTH } from "@xinci/text";
import { z } from "zod";
import { ERRORS, type ErrorCode } from "./api-error.ts";
import { MAX_ENTRIES, MAX_MAPPED_NEIGHBOURS, MAX_NEIGHBOURS } from "./limits.ts";

/** The `components.schemas` of the OpenAPI description. The ids are part of the API. */
export const schemaRegistry = z.registry<{ id: string }>();

function registerSchema<Schema extends z.ZodType>(id: string, schema: Schema): Schema {
  schemaRegistry.add(schema, { id });
  return schema;
}

/** An array schema that stops at the first invalid item. `z.array` would create an issue for each of a million. */
function createArraySchema<Item extends z.ZodType>(
  itemSchema: Item,
  maxLength: number,
): z.ZodPreprocess<z.ZodArray<Item>> {
  return z.preprocess((value) => {
    if (!Array.isArray(value)) return value;
    const invalidIndex = value.findIndex(
      (item, index) => index === maxLength || !z.validate(itemSchema, item),
    );
    return invalidIndex < 0 ? value : value.slice(0, invalidIndex + 1);
  }, z.array(itemSchema).max(maxLength));
}

const wordSchema = z.string().min(1).max(MAX_WORD_LENGTH);
const textsSchema = createArraySchema(z.string().max(MAX_DEFINITION_LENGTH), MAX_TEXTS_PER_WORD);
const entrySchema = registerSchema(
  "Entry",
  z.strictObject({
    word: wordSchema.meta({ examples: ["螺蛳粉"] }),
    definitions: textsSchema
      .default([])
      .meta({ examples: [["广西柳州的风味小吃，米粉配以酸笋、花生和辣汤。"]] }),
    examples: textsSchema.optional().describe("Sentences that use the word."),
    aliases: createArraySchema(wordSchema, MAX_TEXTS_PER_WORD)
      .optional()
      .describe("Other names of the word. Each gets the same vector."),
  }),
);
const entriesSchema = createArraySchema(entrySchema, MAX_ENTRIES);
const explainSchema = z
  .boolean()
  .default(false)
  .describe("Also return the evidence with the largest weights.");
const neighbourCountSchema = z
  .int()
  .min(1)
  .max(MAX_NEIGHBOURS)
  .default(10)
  .describe("The number of neighbours.");
const neighboursSchema = z.array(
  registerSchema("Neighbour", z.object({ word: z.string(), similarity: z.number().describe("The cosine.") })),
);
const evidenceSchema = registerSchema(
  "Evidence",
  z.object({
    kind: z
      .string()
      .describe(
        '"definition": a word of the definitions. "substring": a word inside the new one. "kin": a near word that shares a character. "first", "last", "anywhere", "containing": all words that have `text` as a prefix, suffix, character or substring.',
      ),
    text: z.string(),
    weight: z.number().describe("The signed fraction of the total absolute weight."),
  }),
);
const explanationShape = {
  confidence: z.number().optional().describe("The predicted overlap@10. Absent if the method predicts none."),
  evidence: z
    .array(evidenceSchema)
    .optional()
    .describe("By descending weight. Present only with `explain`, and if the method supports it."),
};
const mapPointSchema = registerSchema(
  "MapPoint",
  z.object({ word: z.string(), x: z.number(), y: z.number() }),
);
const reasonSchema = z.string().describe("The stable code of the specific cause, such as GLOSSARY_ENCODING.");
const detailsSchema = z
  .record(
    z.string(),
    z.union([z.string(), z.number(), z.boolean(), z.array(z.string()).readonly()]).optional(),
  )
  .describe("The values that the message mentions, such as `line`, `labels` and `limit`.");

export const healthResponseSchema = registerSchema(
  "HealthAnswer",
  z.object({
    status: z.literal("ok"),
    version: z.string(),
    table: z.object({ words: z.int(), dimension: z.int() }),
  }),
);

export const embedRequestSchema = registerSchema(
  "EmbedRequest",
  z.strictObject({
    entries: entriesSchema.describe(
      "One glossary. A vector depends on its other terms. Repeated words are merged.",
    ),
    vectorFormat: z
      .enum(["numbers", "base64", "none"])
      .default("numbers")
      .describe('"base64" encodes little-endian float32 values. "none" omits the vectors.'),
    k: z.int().min(0).max(MAX_NEIGHBOURS).default(0).describe("The number of neighbours for each word."),
    explain: explainSchema,
  }),
);
export const embedResponseSchema = registerSchema(
  "EmbedAnswer",
  z.object({
    dimension: z.int(),
    vectors: z
      .array(
        z.object({
          word: z.string(),
          aliases: z.array(z.string()).readonly().optional().describe("The aliases that share this vector."),
          vector: z.union([z.array(z.number()), z.base64()]).optional(),
          neighbours: neighboursSchema.optional(),
          ...explanationShape,
        }),
      )
      .describe("In the order of the entries."),
    skipped: z.array(z.string()).describe("The words for which the table holds no evidence."),
  }),
);

export const similarRequestSchema = registerSchema(
  "SimilarRequest",
  entrySchema.extend({
    glossary: entriesSchema
      .default([])
      .describe("The glossary that the word belongs to. It may define the word."),
    infer: z.boolean().default(false).describe("Infer a vector as `embed` does, even without definitions."),
    k: neighbourCountSchema,
    explain: explainSchema,
    map: z
      .boolean()
      .default(false)
      .describe(`Also project the word and its first ${MAX_MAPPED_NEIGHBOURS} neighbours to two dimensions.`),
  }),
);
export const similarResponseSchema = registerSchema(
  "SimilarAnswer",
  z.object({
    word: z.string(),
    source: z.enum(["table", "definitions", "characters"]).describe("The origin of the word's vector."),
    neighbours: neighboursSchema,
    ...explanationShape,
    map: z
      .array(mapPointSchema)
      .optional()
      .describe("The first two principal components of the unit vectors. The first point is the word's."),
  }),
);

export const nearestRequestSchema = registerSchema(
  "NearestRequest",
  z.strictObject({
    vectors: createArraySchema(
      z.strictObject({
        word: wordSchema.describe("Excluded from this vector's neighbours."),
        vector: z.base64().describe('As `embed` returns it with the vectorFormat "base64".'),
      }),
      MAX_ENTRIES,
    ),
    k: neighbourCountSchema,
  }),
);
export const nearestResponseSchema = registerSchema(
  "NearestAnswer",
  z.object({ neighbours: z.array(neighboursSchema).describe("One list for each vector, in order.") }),
);

export const exportRequestSchema = registerSchema(
  "ExportRequest",
  z.strictObject({ entries: entriesSchema, format: z.enum(["vec", "bin", "jsonl", "xv"]).default("vec") }),
);
export const exportGlossaryRequestSchema = registerSchema(
  "ExportGlossaryRequest",
  z.strictObject({ entries: entriesSchema, format: z.enum(["csv", "tsv", "jsonl"]).default("csv") }),
);

export const glossaryQuerySchema = z.strictObject({
  name: z
    .string()
    .min(1)
    .max(255)
    .default("glossary")
    .describe("The file name. Its extension selects the format."),
  encoding: z.string().max(32).default("utf-8").describe("Such as gbk, big5 or utf-16le."),
  wordColumn: z.string().min(1).optional().describe("The label or 1-based number of the word column."),
  definitionColumn: z.string().min(1).optional().describe("The same for the definition column."),
  allowMissingDefinitions: z
    .stringbool()
    .optional()
    .describe("If true, a list of words without definitions is accepted."),
});
export const glossaryResponseSchema = registerSchema(
  "GlossaryAnswer",
  z.object({
    entries: z.array(entrySchema),
    warnings: z.array(z.string()),
    warningDetails: z
      .array(z.object({ reason: reasonSchema, details: detailsSchema }))
      .describe("One item for each of `warnings`, in order."),
  }),
);

export const errorResponseSchema = registerSchema(
  "ErrorAnswer",
  z.object({
    error: z.object({
      code: z.enum(Object.keys(ERRORS) as ErrorCode[]),
      message: z.string(),
      reason: reasonSchema.optional(),
      details: detailsSchema.optional(),
    }),
  }),
);

export type Entry = z.infer<typeof entrySchema>;
export type Evidence = z.infer<typeof evidenceSchema>;
export type MapPoint = z.infer<typeof mapPointSchema>;
export type GlossaryQuery = z.infer<typeof glossaryQuerySchema>;
export type HealthAnswer = z.infer<typeof healthResponseSchema>;
export type EmbedAnswer = z.infer<typeof embedResponseSchema>;
export type SimilarAnswer = z.infer<typeof similarResponseSchema>;
export type NearestAnswer = z.infer<typeof nearestResponseSchema>;
export type GlossaryAnswer = z.infer<typeof glossaryResponseSchema>;
