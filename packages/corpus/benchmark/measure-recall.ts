// Removes words from a table, and reports how many of them `discoverWords` finds in the corpus.
// Usage: node packages/corpus/benchmark/measure-recall.ts TABLE GLOSSARY CORPUS_FILE...
import { hash } from "node:crypto";
import { discoverWords } from "@xinci/corpus";
import { foldScript, readCorpus, segment } from "@xinci/text";
import { readInputs } from "./read-inputs.ts";

const SEED = "1";
const MIN_OCCURRENCES = 20;
/** A word is removed if the first byte of its hash is below this, which selects 2% of the words. */
const REMOVAL_THRESHOLD = 5;
const LIST_LENGTHS = [2000, 5000, 10_000, Infinity];

const { words, entries, files } = await readInputs();
const removedSets = {
  "random words": words.filter(
    (word) => /^\p{sc=Han}{2,}$/u.test(word) && hash("sha256", SEED + word, "buffer")[0] < REMOVAL_THRESHOLD,
  ),
  "glossary words": entries.map(({ word }) => word),
};

const counts = new Map(Object.values(removedSets).flatMap((set) => set.map((word) => [word, 0])));
for await (const lines of readCorpus(files)) {
  for (const word of lines.flatMap((line) => segment(line))) {
    if (counts.has(word)) counts.set(word, counts.get(word)! + 1);
  }
}

for (const [name, removedWords] of Object.entries(removedSets)) {
  const removedKeys = new Set(removedWords.map((word) => foldScript(word)));
  const discovered = await discoverWords(files, {
    knownWords: [words.filter((word) => !removedKeys.has(foldScript(word)))],
  });
  const ranks = new Map(discovered.map(({ word }, rank) => [foldScript(word), rank]));
  const expected = removedWords.filter((word) => counts.get(word)! >= MIN_OCCURRENCES);
  console.log(`${name}: ${expected.length} occur ${MIN_OCCURRENCES} times or more`);
  for (const length of LIST_LENGTHS) {
    const found = expected.filter((word) => (ranks.get(foldScript(word)) ?? Infinity) < length);
    const recall = (found.length / expected.length).toFixed(3);
    console.log(`  recall in the first ${Math.min(length, discovered.length)} rows: ${recall}`);
  }
  const topWords = discovered.slice(0, 200).map(({ word }) => word);
  console.log(`  first 200 rows: ${topWords.join(" ")}`);
}
