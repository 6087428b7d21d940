import type { MethodDefinition } from "@xinci/method";
import { InvalidArgumentError, Option } from "commander";
import { z } from "zod";

type Property = z.core.JSONSchema.JSONSchema & { placeholder?: string };

function createFlag(key: string, property: Property, schema: z.ZodType): Option {
  const { type, description, placeholder, enum: choices, default: defaultValue } = property;
  const name = key.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  if (type === "boolean") return new Option(defaultValue ? `--no-${name}` : `--${name}`, description);

  const isNumeric = type === "integer" || type === "number";
  const valueName = placeholder ?? (isNumeric ? "n" : "name");
  const flag = new Option(`--${name} <${valueName}${type === "array" ? "..." : ""}>`, description).default(
    defaultValue,
  );
  if (choices) return flag.choices(choices.map(String));
  if (!isNumeric) return flag;
  return flag.argParser((text) => {
    const { data, error } = schema.safeParse(text.trim() ? Number(text) : NaN);
    if (error) throw new InvalidArgumentError(error.issues[0].message);
    return data;
  });
}

/** Creates a flag for each option of `method` that has a description. */
export function createMethodFlags({ options }: MethodDefinition): Option[] {
  const { properties } = z.toJSONSchema(options, { io: "input", unrepresentable: "any" });
  return Object.entries(properties as Record<string, Property>)
    .filter(([, { description }]) => description)
    .map(([key, property]) => createFlag(key, property, options.shape[key]));
}
