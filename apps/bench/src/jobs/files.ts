// Files that one cell writes for its dependents. A dependent starts only after the writer completes, so writes need not be atomic.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

export const MODEL_DIRECTORY = "model";
export const TABLE_FILE = "table.xv";
export const FEATURES_FILE = "features.xv";
export const TASK_FILE = "task.json";

export function writeJson(directory: string, name: string, content: unknown): Promise<void> {
  return writeFile(join(directory, name), JSON.stringify(content));
}

export async function readJson<Content>(directory: string, name: string): Promise<Content> {
  return JSON.parse(await readFile(join(directory, name), "utf8")) as Content;
}
