import { Command } from "commander";
import { expect, it } from "vitest";
import { z } from "zod";
import { createMethodFlags } from "./method-flags.ts";

const options = z.object({
  fineTune: z.boolean().default(true).describe("a negated flag"),
  fit: z.boolean().optional().describe("a flag"),
  preset: z.enum(["small", "paper"]).default("small").describe("a choice"),
  batchSize: z.int().min(1).optional().describe("a number"),
  also: z.array(z.string()).optional().meta({ description: "a list", placeholder: "table" }),
  settings: z.custom().optional(),
});

function parseArguments(line) {
  const command = new Command().exitOverride().configureOutput({ writeErr: () => {} });
  for (const flag of createMethodFlags({ options })) command.addOption(flag);
  return command.parse(line.split(" ").filter(Boolean), { from: "user" }).opts();
}

it("parses each type of option, and adds only the schema's defaults", () => {
  expect(parseArguments("")).toStrictEqual({ fineTune: true, preset: "small" });
  expect(parseArguments("--no-fine-tune --fit --preset paper --batch-size 8 --also a b")).toEqual({
    fineTune: false,
    fit: true,
    preset: "paper",
    batchSize: 8,
    also: ["a", "b"],
  });
});

it.each([
  ["--batch-size 0", /--batch-size.*>=1/],
  ["--batch-size 1.5", /--batch-size.*expected int/],
  ["--batch-size x", /--batch-size.*expected number/],
  ["--preset large", /small, paper/],
  ["--settings x", /unknown option/],
])("rejects %s", (line, message) => {
  expect(() => parseArguments(line)).toThrow(message);
});
