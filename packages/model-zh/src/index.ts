import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";

function getDataPath(name: string): string {
  return fileURLToPath(new URL(`../data/${name}`, import.meta.url));
}

export const TABLE_PATH = getDataPath("zh-news-300.xv.gz");
/** The model directory of the default method. */
export const MODEL_PATH = getDataPath("evidence");
/** The model directory of the method `large`. Its pretrained encoder is downloaded separately. */
export const LARGE_MODEL_PATH = getDataPath("large");
export const FREQUENT_WORDS_PATH = getDataPath("frequent-words.txt");

/** Returns the built-in table's words in descending order of frequency, without loading its vectors. */
export async function readFrequentWords(): Promise<string[]> {
  return (await readFile(FREQUENT_WORDS_PATH, "utf8")).split(/\r?\n/).filter(Boolean);
}
