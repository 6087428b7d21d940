import { setImmediate } from "node:timers/promises";
import { splitIntoChunks } from "@xinci/core";
import { hasLetter, splitSubwords, type Lexicon } from "@xinci/lexicon";
import { foldScript } from "@xinci/text";
import { computeMeanPairwiseCosine, computeMeanScore, scoreEach, type Score } from "@xinci/vectors";
import { measureCrowding } from "./crowding.ts";
import type { WordVector } from "./word-vectors.ts";

export interface GroupScore extends Score {
  words: number;
}

export interface Scores extends GroupScore {
  /** Words with a lexical neighbour: one of the true vector's ten nearest words shares a character with them. */
  withRelative: GroupScore;
  withoutRelative: GroupScore;
  /** The top quintile of the embedded words by confidence. Absent if the method has no confidence estimate. */
  mostSure?: GroupScore;
  leastSure?: GroupScore;
}

export interface GeometryScores {
  /** The fraction of a term's ten nearest neighbours that are other terms, over all terms that have a new vector. */
  crowding: number;
  /** Crowding among only the terms that the table has. */
  knownCrowding: number;
  /** `knownCrowding` for the true vectors of the same terms. */
  trueCrowding: number;
  /** The mean pairwise cosine of the known terms' new vectors, minus that of their true vectors. */
  pairwiseExcess: number;
}

const QUINTILE_COUNT = 5;
const BATCH_SIZE = 256;
const CROWDING_SAMPLE_SIZE = 1000;

/** Scores the inferred vectors of `words`, which the table has. A word without an inferred vector scores zero. */
export async function scoreWords(
  lexicon: Lexicon,
  words: readonly string[],
  vectors: readonly WordVector[],
): Promise<Scores> {
  const { table, keys } = lexicon;
  const vectorsByWord = new Map(vectors.map((row) => [row.word, row]));
  const scores = [];
  for (const batch of splitIntoChunks(words, BATCH_SIZE)) {
    const entries = batch.map((word) => ({
      word: table.words[lexicon.rowOf(word)],
      vector: vectorsByWord.get(word)?.vector,
    }));
    scores.push(...scoreEach(table, entries));
    // Yields to the event loop, so that signal handlers can run.
    await setImmediate();
  }
  const wordScores = scores.map((score, index) => {
    const subwords = new Set(splitSubwords(foldScript(words[index])).filter(hasLetter));
    const hasLexicalNeighbour = score.trueNeighbours.some((row) =>
      splitSubwords(keys[row]).some((subword) => subwords.has(subword)),
    );
    return { ...score, hasLexicalNeighbour, confidence: vectorsByWord.get(words[index])?.confidence };
  });
  const sortedByConfidence = wordScores
    .filter(({ confidence }) => confidence !== undefined)
    .sort((a, b) => a.confidence! - b.confidence!);
  const quintileSize = Math.floor(sortedByConfidence.length / QUINTILE_COUNT);
  return {
    ...averageScores(wordScores),
    withRelative: averageScores(wordScores.filter(({ hasLexicalNeighbour }) => hasLexicalNeighbour)),
    withoutRelative: averageScores(wordScores.filter(({ hasLexicalNeighbour }) => !hasLexicalNeighbour)),
    ...(quintileSize > 0 && {
      mostSure: averageScores(sortedByConfidence.slice(-quintileSize)),
      leastSure: averageScores(sortedByConfidence.slice(0, quintileSize)),
    }),
  };
}

function averageScores(scores: readonly Score[]): GroupScore {
  return { words: scores.length, ...computeMeanScore(scores) };
}

/** Measures how closely `vectors` cluster, compared with the true vectors of those words that the table has. */
export async function scoreGeometry(
  lexicon: Lexicon,
  vectors: readonly WordVector[],
): Promise<GeometryScores> {
  const { table } = lexicon;
  const knownRows = vectors.filter(({ word }) => lexicon.rowOf(word) >= 0);
  const trueRows = knownRows.map(({ word }) => ({ word, vector: table.row(lexicon.rowOf(word)) }));
  const options = {
    replacedWords: new Set(knownRows.map(({ word }) => table.words[lexicon.rowOf(word)])),
    sampleSize: CROWDING_SAMPLE_SIZE,
  };
  const [knownCosine, trueCosine] = [knownRows, trueRows].map((rows) =>
    computeMeanPairwiseCosine(rows.map(({ vector }) => vector)),
  );
  const crowding = await measureCrowding(table, vectors, options);
  return {
    crowding,
    knownCrowding:
      knownRows.length === vectors.length ? crowding : await measureCrowding(table, knownRows, options),
    trueCrowding: await measureCrowding(table, trueRows, options),
    pairwiseExcess: knownCosine - trueCosine,
  };
}
