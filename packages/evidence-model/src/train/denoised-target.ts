import { addScaled, dot, type Lexicon } from "@xinci/lexicon";
import { computeSifWeight, type Candidate } from "../candidates/candidate.ts";
import type { Example, Variant } from "./augment-example.ts";

const TEMPERATURE = 0.05;
/**
 * Added to the cosine of a word of the definition. Where the spelling says nothing, the target's exact neighbours
 * cannot be predicted, and the most related words of the definition are the useful result.
 */
const DEFINITION_WORD_BONUS: Partial<Record<Variant, number>> = {
  original: 0.05,
  alias: 0.05,
  misleading: 0.25,
  partlyMisleading: 0.25,
  opaque: 0.25,
};
/** Subtracted from the cosine for each unit of log rank: many rare words are neighbours only through noise. */
const LOG_RANK_PENALTY = 0.01;
const MIN_LOG_RANK = 8;

/**
 * Returns a weighted mean of the unit vectors of the target's nearest neighbours and of the words of its definition.
 * The weights are a softmax of the cosines to the target. Unlike the target, it has little noise from training.
 */
export function computeDenoisedTarget(
  { row: targetRow, variant }: Example,
  neighbourRows: readonly number[],
  candidates: readonly Candidate[],
  lexicon: Lexicon,
): Float32Array {
  const { table, ranks } = lexicon;
  const bonuses = new Map(neighbourRows.map((row) => [row, 0]));
  const bonus = DEFINITION_WORD_BONUS[variant];
  for (const candidate of candidates) {
    if (bonus && candidate.kind === "definition" && candidate.mention?.isUsage === false)
      bonuses.set(lexicon.find(candidate.key), bonus * computeSifWeight(candidate));
  }
  // A word that was matched in another letter case has no row under its key.
  bonuses.delete(-1);
  const rows = [...bonuses.keys()];
  const weights = rows.map((row) => {
    const cosine = dot(table.row(row), table.row(targetRow)) / (table.norms[row] * table.norms[targetRow]);
    const penalty = LOG_RANK_PENALTY * Math.max(Math.log(ranks[row]), MIN_LOG_RANK);
    return Math.exp((cosine + bonuses.get(row)! - penalty) / TEMPERATURE);
  });
  const totalWeight = weights.reduce((sum, weight) => sum + weight, 0);
  const mean = new Float32Array(lexicon.dimension);
  rows.forEach((row, index) =>
    addScaled(mean, table.row(row), weights[index] / totalWeight / table.norms[row]),
  );
  return mean;
}
