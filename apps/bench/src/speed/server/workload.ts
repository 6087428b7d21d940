import { join } from "node:path";
import { readGlossary } from "@xinci/text";
import { readTable, writeTable } from "@xinci/vectors";

/** Saves the reference table as .xv, which xinci loads fastest, and reads 2,000 of its words with their definitions. */
export async function prepareWorkload(dataDirectory: string, temporaryDirectory: string) {
  const table = await readTable(join(dataDirectory, "space/zh-news-300.vec.gz"));
  const tablePath = join(temporaryDirectory, "table.xv");
  const glossaryPath = join(dataDirectory, "heldout/test.tsv");
  await writeTable(tablePath, table);
  return { table, tablePath, glossaryPath, entries: await readGlossary(glossaryPath) };
}
