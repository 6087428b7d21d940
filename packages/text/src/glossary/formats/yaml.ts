import { loadModule } from "../../load-module.ts";
import { createSyntaxError } from "../diagnostics.ts";

/** Bounds the expansion of anchors that refer to each other. */
const MAX_YAML_ALIASES = 1000;

/** Returns the documents of a YAML stream. Every scalar is a string, so that the words 007 and NO are preserved. */
export function parseYaml(text: string, file: string): unknown[] {
  const { loadAll, FAILSAFE_SCHEMA, YAMLException } = loadModule("js-yaml") as typeof import("js-yaml");
  try {
    return loadAll(text, { schema: FAILSAFE_SCHEMA, maxAliases: MAX_YAML_ALIASES });
  } catch (cause) {
    const line = cause instanceof YAMLException && cause.mark ? cause.mark.line + 1 : undefined;
    throw createSyntaxError("YAML", { file, line }, cause);
  }
}
