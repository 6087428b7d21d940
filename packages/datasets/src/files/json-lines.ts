import type { z } from "zod";
import type { LineFormat } from "./text-file.ts";

export function createJsonLinesFormat<Shape extends z.ZodObject>(schema: Shape): LineFormat<z.infer<Shape>> {
  return {
    expected: `a JSON object with ${Object.keys(schema.shape).join(", ")}`,
    parse(line) {
      try {
        return schema.parse(JSON.parse(line));
      } catch {
        return undefined;
      }
    },
  };
}
