import { z } from "zod";

/** An added token as tokenizer_config.json stores it, with the defaults of the tokenizers library. */
export const addedTokenFieldsSchema = z.object({
  content: z.string(),
  single_word: z.boolean().default(false),
  lstrip: z.boolean().default(false),
  rstrip: z.boolean().default(false),
  normalized: z.boolean().default(true),
  special: z.boolean().default(false),
});

const addedTokenSchema = addedTokenFieldsSchema.extend({ id: z.int().nonnegative() });

export type UnigramPiece = [piece: string, logProbability: number];

/** The fields of tokenizer.json that adding a token reads or changes. */
export const tokenizerJsonSchema = z.looseObject({
  added_tokens: z.array(addedTokenSchema).default([]),
  model: z.looseObject({
    type: z.string().optional(),
    vocab: z.custom<UnigramPiece[] | Record<string, number>>((vocab) => vocab instanceof Object),
    unk_id: z.int().nullish(),
    unk_token: z.string().nullish(),
  }),
});

export type AddedToken = z.infer<typeof addedTokenSchema>;
export type TokenizerJson = z.infer<typeof tokenizerJsonSchema>;
