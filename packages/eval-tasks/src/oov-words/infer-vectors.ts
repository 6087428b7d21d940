import { XinciError } from "@xinci/io";
import { foldScript, type GlossaryEntry } from "@xinci/text";
import { VectorTable } from "@xinci/vectors";
import type { WordMethod } from "../method.ts";

interface ReducedTable {
  keys: ReadonlySet<string>;
  /** A copy, so that its buffer holds no removed vector either. */
  remainingTable: VectorTable;
  /** The spellings that were removed. */
  removedWords: string[];
}

const MAX_LISTED_WORDS = 5;
const lastReducedTables = new WeakMap<VectorTable, ReducedTable>();

/**
 * The method's vector for each entry. This is the only caller of `WordMethod.embed`: it rejects a method
 * that was trained on one of the words, and passes it a table without them, in either script.
 */
export async function inferVectors(
  method: WordMethod,
  entries: readonly GlossaryEntry[],
  table: VectorTable,
): Promise<(Float32Array | undefined)[]> {
  const byKey = new Map<string, GlossaryEntry>();
  for (const entry of entries) {
    const key = foldScript(entry.word);
    if (!byKey.has(key)) byKey.set(key, entry);
  }
  const keys = new Set(byKey.keys());
  checkNoLeakage(method, keys);

  const distinctEntries = [...byKey.values()];
  const { remainingTable } = removeWords(table, keys);
  const vectors =
    distinctEntries.length > 0 ? await method.embed(structuredClone(distinctEntries), remainingTable) : [];
  checkVectors(vectors, { method, entries: distinctEntries, dimension: table.dimension });
  const vectorsByKey = new Map([...keys].map((key, index) => [key, vectors[index]]));
  return entries.map(({ word }) => vectorsByKey.get(foldScript(word)));
}

/**
 * The table that a downstream task reads. The true vectors of the entries' words are removed. The words that
 * the method embeds follow the other rows, under the entry's spelling and any that the table had.
 */
export async function tableWithNewWords(
  method: WordMethod,
  entries: readonly GlossaryEntry[],
  table: VectorTable,
): Promise<VectorTable> {
  const vectors = await inferVectors(method, entries, table);
  const byKey = new Map(entries.map(({ word }, index) => [foldScript(word), vectors[index]]));
  const { remainingTable, removedWords } = removeWords(table, new Set(byKey.keys()));
  const spellings = new Set([...entries.map(({ word }) => word), ...removedWords]);
  const added = [...spellings].filter((word) => byKey.get(foldScript(word)));
  if (added.length === 0) return remainingTable;
  return buildTable([...remainingTable.words, ...added], table.dimension, (word, row) =>
    row < remainingTable.size ? remainingTable.row(row) : byKey.get(foldScript(word))!,
  );
}

function checkNoLeakage({ name, targets }: WordMethod, keys: ReadonlySet<string>): void {
  const leakedWords = targets.filter((word) => keys.has(foldScript(word)));
  if (leakedWords.length === 0) return;
  const wordList =
    leakedWords.slice(0, MAX_LISTED_WORDS).join(", ") + (leakedWords.length > MAX_LISTED_WORDS ? ", …" : "");
  throw new XinciError(
    "EVALUATION_LEAKAGE",
    `${name} was trained to predict ${leakedWords.length} of the task's ${keys.size} out-of-vocabulary words ` +
      `(${wordList}). Train it again with those words excluded, or choose other words.`,
    { details: { method: name, words: leakedWords } },
  );
}

function removeWords(table: VectorTable, keys: ReadonlySet<string>): ReducedTable {
  const cached = lastReducedTables.get(table);
  if (cached?.keys.size === keys.size && [...keys].every((key) => cached.keys.has(key))) return cached;
  const [remainingWords, removedWords]: string[][] = [[], []];
  for (const word of table.words) (keys.has(foldScript(word)) ? removedWords : remainingWords).push(word);
  const reducedTable = {
    keys,
    removedWords,
    remainingTable: buildTable(remainingWords, table.dimension, (word) => table.get(word)!),
  };
  lastReducedTables.set(table, reducedTable);
  return reducedTable;
}

function buildTable(
  words: readonly string[],
  dimension: number,
  getVector: (word: string, row: number) => Float32Array,
): VectorTable {
  const values = new Float32Array(words.length * dimension);
  words.forEach((word, row) => values.set(getVector(word, row), row * dimension));
  return VectorTable.from(words, values, dimension);
}

function checkVectors(
  vectors: readonly (Float32Array | undefined)[],
  { method, entries, dimension }: { method: WordMethod; entries: GlossaryEntry[]; dimension: number },
): void {
  if (vectors.length !== entries.length) {
    throw new XinciError(
      "INVALID_METHOD_OUTPUT",
      `${method.name} returned ${vectors.length} vectors for ${entries.length} words. Return undefined for a word that has none.`,
      { details: { method: method.name } },
    );
  }
  vectors.forEach((vector, index) => {
    if (!vector || (vector.length === dimension && vector.every(Number.isFinite))) return;
    const problem = vector.length === dimension ? "a value that is not finite" : `${vector.length} values`;
    throw new XinciError(
      "INVALID_METHOD_OUTPUT",
      `The vector that ${method.name} returned for ${entries[index].word} has ${problem}. The table needs ${dimension} finite values.`,
      { details: { method: method.name, word: entries[index].word } },
    );
  });
}
