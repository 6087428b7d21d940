import { addScaled, scaleToNorm, type Lexicon } from "@xinci/lexicon";
import type { Candidate } from "./candidate.ts";
import type { CharacterIndex } from "./character-index.ts";

type MatchKind = "first" | "last" | "anywhere" | "containing";

interface RowSum {
  rows: Int32Array;
  /** The sum of the unit vectors of `rows`. */
  sum: Float32Array;
}

export interface CharacterCentroid {
  wordCount: number;
  /** The centred, normalised mean of the words that contain the character; zero if there are none. */
  direction: Float32Array;
}

const MAX_CHARACTER_CENTROIDS = 4;

/** Centroids of the frequent words that contain a subword. */
export class SubwordCentroids {
  readonly #lexicon: Lexicon;
  readonly #index: CharacterIndex;
  readonly #sums = new Map<string, RowSum>();
  readonly #characterCentroids = new Map<string, CharacterCentroid>();

  constructor(lexicon: Lexicon, index: CharacterIndex) {
    this.#lexicon = lexicon;
    this.#index = index;
  }

  getCharacterCentroid(subword: string, excludedRow = -1): CharacterCentroid {
    const hasExcludedRow = excludedRow >= 0 && this.#index.findRows(subword).includes(excludedRow);
    const cached = hasExcludedRow ? undefined : this.#characterCentroids.get(subword);
    if (cached) return cached;
    const { wordCount, sum } = this.#excludeRow(excludedRow, this.#sumRows("anywhere", [subword]));
    const centroid = {
      wordCount,
      direction: scaleToNorm(addScaled(sum.slice(), this.#lexicon.mean, -wordCount)),
    };
    if (!hasExcludedRow && wordCount > 0) this.#characterCentroids.set(subword, centroid);
    return centroid;
  }

  /** Returns the centroids of the words that share a prefix, a suffix or a character with `subwords`, or contain them. */
  createCandidates(subwords: readonly string[], excludedRow: number): Candidate[] {
    const indexed = this.#sortByWordCount(subwords).filter(
      (subword) => this.#index.findRows(subword).length > 0,
    );
    const patterns: [MatchKind, readonly string[]][] = [
      ["first", subwords.slice(0, 1)],
      ["last", subwords.slice(-1)],
      ...indexed
        .slice(0, MAX_CHARACTER_CENTROIDS)
        .map((subword): [MatchKind, string[]] => ["anywhere", [subword]]),
    ];
    if (subwords.length > 2) patterns.push(["first", subwords.slice(0, 2)], ["last", subwords.slice(-2)]);
    if (subwords.length > 1) patterns.push(["containing", subwords]);

    return patterns.flatMap(([kind, pattern], order) => {
      const { wordCount, sum } = this.#excludeRow(excludedRow, this.#sumRows(kind, pattern));
      if (wordCount === 0) return [];
      return [{ kind, key: pattern.join(""), order, wordCount, vector: sum, norm: wordCount, rank: 1 }];
    });
  }

  #excludeRow(row: number, { rows, sum }: RowSum): { wordCount: number; sum: Float32Array } {
    if (row < 0 || !rows.includes(row)) return { wordCount: rows.length, sum };
    const { table } = this.#lexicon;
    // Subtraction would leave a rounding residue of the row, which normalisation would amplify.
    if (rows.length === 1) return { wordCount: 0, sum: new Float32Array(sum.length) };
    return { wordCount: rows.length - 1, sum: addScaled(sum.slice(), table.row(row), -1 / table.norms[row]) };
  }

  #sumRows(kind: MatchKind, pattern: readonly string[]): RowSum {
    const cacheKey = `${kind} ${pattern.join("")}`;
    const cached = this.#sums.get(cacheKey);
    if (cached) return cached;
    const rows = this.#findRows(kind, pattern);
    const result = { rows, sum: this.#lexicon.table.sumUnitRows(rows) };
    // Longer patterns are unbounded in number and rarely repeat.
    if (pattern.length === 1 && rows.length > 0) this.#sums.set(cacheKey, result);
    return result;
  }

  #findRows(kind: MatchKind, pattern: readonly string[]): Int32Array {
    if (pattern.length === 1)
      return kind === "first" || kind === "last"
        ? this.#index.findRowsByAffix(kind, pattern[0])
        : this.#index.findRows(pattern[0]);
    const [rarest = "", secondRarest = rarest] = this.#sortByWordCount(pattern);
    const [{ keys }, text] = [this.#lexicon, pattern.join("")];
    const test = kind === "first" ? "startsWith" : kind === "last" ? "endsWith" : "includes";
    return new Int32Array(
      this.#index.findRowsWithBoth(rarest, secondRarest).filter((row) => keys[row][test](text)),
    );
  }

  #sortByWordCount(subwords: readonly string[]): string[] {
    return [...new Set(subwords)].sort(
      (a, b) => this.#index.findRows(a).length - this.#index.findRows(b).length,
    );
  }
}
