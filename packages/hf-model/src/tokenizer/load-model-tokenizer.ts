import { join } from "node:path";
import { readJson, readTokenizerFiles } from "@xinci/bert";
import { z } from "zod";
import { createUnsupportedError } from "../errors.ts";
import type { ModelFiles } from "../model/model-files.ts";
import { ModelTokenizer } from "./model-tokenizer.ts";
import { addedTokenFieldsSchema, tokenizerJsonSchema, type AddedToken } from "./schema.ts";

const tokenizerConfigSchema = z.object({
  added_tokens_decoder: z.record(z.string(), addedTokenFieldsSchema).default({}),
});

/** The added tokens of added_tokens.json and tokenizer_config.json, which transformers loads in addition to tokenizer.json's. */
async function readConfiguredTokens(files: ModelFiles): Promise<AddedToken[]> {
  const readMainFile = async <Content>(baseName: string, schema: z.ZodType<Content>) => {
    const name = files.findMainFile(baseName);
    return name ? readJson(await files.getPath(name), schema) : schema.parse({});
  };
  const legacyIds = await readMainFile("added_tokens.json", z.record(z.string(), z.int()));
  const { added_tokens_decoder } = await readMainFile("tokenizer_config.json", tokenizerConfigSchema);
  return [
    ...Object.entries(legacyIds).map(([content, id]) => ({
      id,
      ...addedTokenFieldsSchema.parse({ content }),
    })),
    ...Object.entries(added_tokens_decoder).map(([id, fields]) => ({ id: Number(id), ...fields })),
  ];
}

export async function loadModelTokenizer(files: ModelFiles): Promise<ModelTokenizer> {
  const { source, mainModule } = files;
  const definitionFiles = ["tokenizer.json", "vocab.txt"].flatMap((name) => files.findMainFile(name) ?? []);
  if (definitionFiles.length === 0) {
    throw createUnsupportedError(
      source,
      "it has neither tokenizer.json nor vocab.txt",
      "Give a model's directory. AutoTokenizer's save_pretrained in transformers writes tokenizer.json.",
    );
  }
  await files.getPath(definitionFiles[0]);
  const configuredTokens = await readConfiguredTokens(files);
  const { definition } = await readTokenizerFiles(join(files.directory, mainModule));
  try {
    const json = tokenizerJsonSchema.parse(definition);
    const tokenById = new Map([...configuredTokens, ...json.added_tokens].map((token) => [token.id, token]));
    return new ModelTokenizer({ ...json, added_tokens: [...tokenById.values()].sort((a, b) => a.id - b.id) });
  } catch (error) {
    const reason =
      error instanceof z.ZodError
        ? `"${error.issues[0].path.join(".")}" is invalid`
        : (error as Error).message;
    throw createUnsupportedError(
      source,
      `its tokenizer.json cannot be loaded (${reason})`,
      "Choose a model with a WordPiece, Unigram or BPE tokenizer.",
    );
  }
}
