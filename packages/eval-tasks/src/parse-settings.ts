import { XinciError } from "@xinci/io";
import { z } from "zod";

export const widthSchema = z.int().min(1).max(4096);

/** The settings that every trained task has. */
export const trainingShape = {
  epochs: z.int().min(1),
  batchSize: z.int().min(1).max(4096),
  learningRate: z.number().positive(),
  dropout: z.number().min(0).lt(1),
};

/** The settings among `options`, with `defaults` for those that are absent. */
export function parseSettings<Settings extends object>(
  schema: z.ZodType<Settings>,
  options: object,
  defaults: Partial<Settings>,
): Settings {
  const definedOptions = Object.entries(options).filter(([, value]) => value !== undefined);
  const { data, error } = schema.safeParse({ ...defaults, ...Object.fromEntries(definedOptions) });
  if (error)
    throw new XinciError(
      "INVALID_OPTION",
      `Invalid option ${error.issues[0].path.join(".")}. ${error.issues[0].message}.`,
      { details: { option: error.issues[0].path.join(".") } },
    );
  return data;
}
