import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { stackRows } from "@xinci/core";
import { encodeSafetensors, readFileChunks } from "@xinci/io";
import { readGlossary } from "@xinci/text";
import { readTable, type TableSource, type VectorTable } from "@xinci/vectors";
import type { SuiteContext } from "../harness.ts";

/** Writes the table's matrix as the tensor "vectors", for peers that run without gensim. */
export function writeTableMatrix(path: string, table: VectorTable): Promise<void> {
  const matrix = stackRows(
    table.words.map((_, row) => table.row(row)),
    table.dimension,
  );
  return writeFile(path, encodeSafetensors(new Map([["vectors", matrix]])));
}

/** Returns the reference table, and the path of its decompressed text. */
export async function unpackReferenceTable(
  dataDirectory: string,
  temporaryDirectory: string,
): Promise<{ table: VectorTable; text: string }> {
  const text = join(temporaryDirectory, "reference.vec");
  await writeFile(text, readFileChunks(join(dataDirectory, "space/zh-news-300.vec.gz")));
  return { table: await readTable(text), text };
}

/**
 * Writes one glossary for each of `sizes`: out-of-vocabulary words sampled evenly from the MOE dictionary, with their first definitions.
 * If the dictionary has too few words, they are repeated with a prefix.
 */
export async function writeGlossaries(
  { dataDirectory, temporaryDirectory }: SuiteContext,
  table: VectorTable,
  sizes: number[],
): Promise<string[]> {
  const dictionary = await readGlossary(join(dataDirectory, "dictionaries/moe.jsonl.gz"));
  const definedEntries = dictionary.filter(
    ({ word, definitions }) => word.length > 1 && definitions.length > 0,
  );
  const definitionsByWord = new Map<string, string>();
  for (const prefix of ["", "新", "旧"]) {
    if (definitionsByWord.size >= Math.max(...sizes)) break;
    for (const { word, definitions } of definedEntries)
      if (!table.has(prefix + word)) definitionsByWord.set(prefix + word, definitions[0]);
  }
  const lines = Array.from(
    definitionsByWord,
    ([word, text]) => `${JSON.stringify({ word, definitions: [text] })}\n`,
  );
  return Promise.all(
    sizes.map(async (size) => {
      const path = join(temporaryDirectory, `glossary-${size}.jsonl`);
      await writeFile(
        path,
        Array.from({ length: size }, (_, index) => lines[Math.floor((index * lines.length) / size)]).join(""),
      );
      return path;
    }),
  );
}

const BLOCK_ROWS = 1024;

/** Appends compounds of the table's words until it has `size` rows. Their values have four decimals, like fastText's. */
export function enlargeTable(table: VectorTable, size: number): TableSource {
  const { dimension } = table;
  function* generateBlocks() {
    yield* table.blocks();
    const seen = new Set(table.words);
    for (let pair = 0; seen.size < size;) {
      const words: string[] = [];
      const values = new Float32Array(BLOCK_ROWS * dimension);
      for (; words.length < BLOCK_ROWS && seen.size < size; pair++) {
        const [first, second] = [pair % table.size, Math.floor(pair / table.size)];
        const word = table.words[first] + table.words[second + BLOCK_ROWS];
        if (seen.has(word)) continue;
        const [a, b, offset] = [table.row(first), table.row(second + BLOCK_ROWS), words.length * dimension];
        for (let column = 0; column < dimension; column++)
          values[offset + column] = ((a[column] * 6137 + b[column] * 3863) | 0) / 10_000;
        seen.add(word);
        words.push(word);
      }
      yield { words, values: values.subarray(0, words.length * dimension) };
    }
  }
  return { size, dimension, blocks: generateBlocks };
}
