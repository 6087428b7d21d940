import { existsSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { checkDirectoryWritable, resolveCanonicalPath, XinciError } from "@xinci/io";
import { listFiles } from "../model/model-files.ts";
import { dependsOnVocabulary } from "./file-actions.ts";

/** Written last. It lists the new tokens, and identifies the directory as an earlier output. */
export const RECORD_FILE = "xinci.json";

/** True if the directory is an earlier output in which no file has changed since. */
function isUnmodifiedOutput(directory: string, names: readonly string[]): boolean {
  const getModificationTime = (name: string) => statSync(join(directory, name)).mtimeMs;
  return (
    names.includes(RECORD_FILE) &&
    names.every((name) => getModificationTime(name) <= getModificationTime(RECORD_FILE))
  );
}

export function checkOutputIsNotSource(outputDirectory: string, sourceDirectory: string): void {
  const [output, source] = [outputDirectory, sourceDirectory].map((path) => resolveCanonicalPath(path) + sep);
  if (!output.startsWith(source) && !source.startsWith(output)) return;
  throw new XinciError(
    "OUTPUT_IS_SOURCE",
    `The output directory ${outputDirectory} overlaps the source model ${sourceDirectory}. Write to a separate directory.`,
    { details: { file: outputDirectory, source: sourceDirectory } },
  );
}

/** Throws unless the directory may be written. Returns its top-level entries that belong to the model being replaced. */
export async function checkOutputDirectory(directory: string, force: boolean): Promise<Set<string>> {
  checkDirectoryWritable(directory);
  const names = existsSync(directory)
    ? (await listFiles(directory)).filter((name) => !name.startsWith("."))
    : [];
  if (isUnmodifiedOutput(directory, names)) return new Set(names.map((name) => name.split("/")[0]));
  if (names.length > 0 && !force) {
    throw new XinciError(
      "OUTPUT_NOT_EMPTY",
      `${directory} is not empty, and is not an unmodified output of an earlier run. Write to another directory.`,
      { details: { file: directory } },
    );
  }
  return new Set([
    ...names.filter((name) => !name.includes("/") && dependsOnVocabulary(name)),
    "onnx",
    "openvino",
  ]);
}
