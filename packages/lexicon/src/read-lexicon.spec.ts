import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeTable } from "@xinci/vectors";
import { expect, it } from "vitest";
import { generateWords, shuffleItems, createTableFromWords } from "../test/fixtures.ts";
import { foldEntry, Lexicon, MAX_FREQUENT_WORDS, readLexicon, Vocabulary } from "./index.ts";

const FILLER = generateWords(MAX_FREQUENT_WORDS + 60_000);
const FREQUENT = FILLER.slice(0, 2000);
const RARE = ["烏龍茶", "发酵", "oolong", "凍頂", "冻顶", "茶"];
const ENTRY = { word: "凍頂烏龍茶", definitions: ["半发酵的OOLONG"] };

function readMethodInputs(lexicon: Lexicon) {
  const vocabulary = new Vocabulary(lexicon);
  const { word, definitions } = foldEntry(ENTRY);
  return {
    sorted: lexicon.sorted,
    common: Array.from(lexicon.common, (row) => lexicon.keys[row]).join(),
    mean: lexicon.mean,
    rareWordNorms: [lexicon.getRareWordNorm(), lexicon.without(RARE).getRareWordNorm()],
    tokens: vocabulary.segment(definitions[0], word),
    substrings: vocabulary.substrings(word),
  };
}

it.each([
  ["sorted", FILLER],
  ["shuffled", shuffleItems(FILLER)],
])(
  "gives the same results from a subset of a large %s table as from the full table",
  async (order, filler) => {
    using directory = mkdtempDisposableSync(join(tmpdir(), "xinci-lexicon-"));
    const table = createTableFromWords(filler.toSpliced(-5000, 0, ...RARE));
    await writeTable(join(directory.path, "table.xv"), table);

    const { lexicon, fullTable, coversEntry } = await readLexicon(join(directory.path, "table.xv"), {
      glossary: [ENTRY],
      frequentWords: FREQUENT,
    });
    expect([fullTable.size, lexicon.sorted]).toEqual([table.size, order === "sorted"]);
    expect(lexicon.table.size).toBeLessThan(MAX_FREQUENT_WORDS + 1000);
    const read = readMethodInputs(lexicon);
    expect(read.substrings.map(({ key }) => key)).toEqual(["冻顶", "乌龙茶", "茶"]);
    expect(read).toEqual(readMethodInputs(Lexicon.from(table, { frequentWords: FREQUENT })));
    expect([coversEntry(ENTRY), coversEntry({ ...ENTRY, definitions: ["别的说法"] })]).toEqual([true, false]);
  },
);
