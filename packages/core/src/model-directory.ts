import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { decodeSafetensors, wrapReadError, XinciError } from "@xinci/io";
import { z } from "zod";
import { openOnnx, type SessionOptions } from "./onnx/session.ts";
import type { Predict, Weights } from "./ops.ts";

/** The newest format that this release reads. Format 2 adds networks with named outputs and binary files. */
const MAX_MODEL_FORMAT = 2;
export const MANIFEST_FILE = "manifest.json";
export const TARGETS_FILE = "targets.json";

const formatSchema = z.object({ format: z.int() });
const manifestSchema = formatSchema.extend({
  method: z.string(),
  settings: z.unknown(),
  /** The SHA-256 checksum of every other file of the model, by file name. */
  files: z.record(z.string().regex(/^\w[\w.-]*$/), z.string()),
});

export type Manifest = z.infer<typeof manifestSchema>;

export function computeChecksum(bytes: Uint8Array | string): string {
  return hash("sha256", bytes);
}

/** A model directory: a manifest, the training target words and the networks. Every read verifies a checksum. */
export class ModelFolder {
  readonly path: string;
  readonly manifest: Manifest;

  private constructor(path: string, manifest: Manifest) {
    this.path = path;
    this.manifest = manifest;
  }

  static async open(path: string): Promise<ModelFolder> {
    const file = join(path, MANIFEST_FILE);
    if (!existsSync(file)) {
      const reason = existsSync(path) ? `it has no ${MANIFEST_FILE}` : "there is no such directory";
      throw new XinciError(
        "MODEL_NOT_FOUND",
        `${path} is not a model: ${reason}. Give the directory that xinci-train wrote.`,
        { details: { file: path } },
      );
    }
    const text = (await readModelFile(file)).toString();
    const { format } = parseJson(file, text, formatSchema);
    if (format > MAX_MODEL_FORMAT) {
      throw new XinciError(
        "MODEL_FORMAT_UNSUPPORTED",
        `${path} is a model of format ${format}, and this release reads formats up to ${MAX_MODEL_FORMAT}. Upgrade xinci.`,
        { details: { file: path, format, limit: MAX_MODEL_FORMAT } },
      );
    }
    return new ModelFolder(path, parseJson(file, text, manifestSchema));
  }

  settings<Settings>(schema: z.ZodType<Settings>): Settings {
    return parseJson(join(this.path, MANIFEST_FILE), JSON.stringify(this.manifest.settings), schema);
  }

  /** The words whose vectors the model was trained to predict. */
  targets(): Promise<string[]> {
    return this.json(TARGETS_FILE, z.array(z.string()));
  }

  async json<Content>(name: string, schema: z.ZodType<Content>): Promise<Content> {
    return parseJson(join(this.path, name), (await this.readFile(name)).toString(), schema);
  }

  async network<Input extends string, Output extends string = never>(
    name: string,
    options?: SessionOptions<Output>,
  ): Promise<Predict<Input, NoInfer<Output>>> {
    return openOnnx<Input, Output>(await this.readFile(`${name}.onnx`), options);
  }

  async weights(name: string): Promise<Weights> {
    const file = `${name}.safetensors`;
    return decodeSafetensors(await this.readFile(file), join(this.path, file)).weights;
  }

  async readFile(name: string): Promise<Buffer> {
    const file = join(this.path, name);
    if (!existsSync(file)) throw createCorruptModelError(file, "is missing");
    const bytes = await readModelFile(file);
    if (computeChecksum(bytes) !== this.manifest.files[name]) {
      throw createCorruptModelError(file, `does not match its checksum in ${MANIFEST_FILE}`);
    }
    return bytes;
  }
}

function readModelFile(file: string): Promise<Buffer> {
  return readFile(file).catch((error) => Promise.reject(wrapReadError(file, error)));
}

function createCorruptModelError(file: string, reason: string): XinciError {
  return new XinciError(
    "MODEL_CORRUPT",
    `${file} ${reason}. Copy the model directory again, or retrain the model.`,
    { details: { file } },
  );
}

function parseJson<Content>(file: string, text: string, schema: z.ZodType<Content>): Content {
  try {
    return schema.parse(JSON.parse(text));
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    throw createCorruptModelError(
      file,
      issue ? `has an invalid value at "${issue.path.join(".")}" (${issue.message})` : "is not valid JSON",
    );
  }
}
