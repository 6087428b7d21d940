import { createHash } from "node:crypto";
import { XinciError } from "@xinci/io";
import type { GlossaryEntry } from "@xinci/text";
import { scoreVectors } from "@xinci/vectors";
import { foldEntry, type Encoder } from "./encoder.ts";
import type { Lexicon } from "./lexicon.ts";
import { hasLetter } from "./subwords.ts";
import { Vocabulary } from "./vocabulary.ts";

/** A folded entry whose true vector is the table's `row`. */
export interface Target extends GlossaryEntry {
  row: number;
}

export interface TrainingSet {
  /** The table without the excluded and the validation words. */
  lexicon: Lexicon;
  targets: Target[];
  /** Dictionary words held out for early stopping. */
  validation: Target[];
}

const MAX_VALIDATION_WORDS = 1000;
const VALIDATION_FRACTION = 0.05;
const MIN_TARGETS = 2;

/** Pairs a dictionary's words with their vectors. Excluded words are neither targets nor evidence. */
export function buildTrainingSet(
  lexicon: Lexicon,
  dictionary: readonly GlossaryEntry[],
  { exclude = [] }: { exclude?: Iterable<string> } = {},
): TrainingSet {
  const allowed = lexicon.without(exclude);
  const byRow = new Map<number, Target>();
  for (const entry of dictionary) {
    if (entry.definitions.length === 0 || allowed.rowOf(entry.word) < 0 || !hasLetter(entry.word)) continue;
    const { word, definitions, examples = [] } = foldEntry(entry);
    const row = allowed.find(word);
    const existing = byRow.get(row);
    byRow.set(row, {
      word,
      row,
      definitions: [...new Set([...(existing?.definitions ?? []), ...definitions])],
      examples: [...new Set([...(existing?.examples ?? []), ...examples])],
    });
  }
  if (byRow.size < MIN_TARGETS) {
    throw new XinciError(
      "TOO_FEW_TARGETS",
      `The table has ${byRow.size} of the dictionary's ${dictionary.length} words after exclusions, and training ` +
        `needs at least ${MIN_TARGETS}. Use a dictionary that defines words of this table.`,
      { details: { targetCount: byRow.size, entryCount: dictionary.length } },
    );
  }

  // Sorting by hash makes the validation split independent of the seed and of the dictionary's order.
  const hashed = [...byRow.values()].map((target) => ({
    target,
    hash: createHash("sha1").update(target.word).digest("hex"),
  }));
  const targets = hashed.sort((a, b) => (a.hash < b.hash ? -1 : 1)).map(({ target }) => target);
  const validation = targets.splice(
    0,
    Math.min(MAX_VALIDATION_WORDS, Math.floor(targets.length * VALIDATION_FRACTION)),
  );
  return { lexicon: allowed.without(validation.map(({ word }) => word)), targets, validation };
}

/** Returns the mean of overlap@10, MRR and cosine on the validation words, or undefined if there are none. */
export async function scoreValidation(
  { lexicon, validation }: TrainingSet,
  encode: Encoder,
): Promise<number | undefined> {
  if (validation.length === 0) return undefined;
  const predictions = await encode(validation, new Vocabulary(lexicon));
  const { overlapAt10, mrr, cosine } = scoreVectors(
    lexicon.table,
    validation.map(({ row }, index) => ({
      word: lexicon.table.words[row],
      vector: predictions[index]?.vector,
    })),
  );
  return (overlapAt10 + mrr + cosine) / 3;
}
