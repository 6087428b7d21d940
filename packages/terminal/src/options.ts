import { readFileSync } from "node:fs";
import { InvalidArgumentError, Option } from "commander";

export function wholeNumber(minimum = 1): (text: string) => number {
  return (text) => {
    const value = text.trim() ? Number(text) : NaN;
    if (Number.isSafeInteger(value) && value >= minimum) return value;
    throw new InvalidArgumentError(`Give an integer of at least ${minimum}.`);
  };
}

export function encodingOption(subject: string, flag = "--encoding"): Option {
  return new Option(`${flag} <name>`, `the encoding of ${subject}, such as gbk (default: utf-8)`);
}

export function limitOption(): Option {
  return new Option("--limit <n>", "read only the table's first n words").argParser(wholeNumber());
}

/** The version of the package whose `dist` holds the given module. */
export function packageVersion(moduleUrl: string): string {
  return (JSON.parse(readFileSync(new URL("../package.json", moduleUrl), "utf8")) as { version: string })
    .version;
}
