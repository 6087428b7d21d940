import { Random } from "@xinci/core";
import {
  addScaled,
  dot,
  hasLetter,
  norm,
  scaleToNorm,
  splitSubwords,
  type Lexicon,
  type Vocabulary,
} from "@xinci/lexicon";
import type { GlossaryEntry } from "@xinci/text";
import { findTopKIndices, writeDirections } from "@xinci/vectors";
import { compareCharacters } from "../features/compare-characters.ts";
import type { EvidenceSettings } from "../settings.ts";
import { computeSifWeight, type Candidate } from "./candidate.ts";
import { CharacterIndex } from "./character-index.ts";
import { SubwordCentroids } from "./subword-centroids.ts";
import { findTextCandidates } from "./text-candidates.ts";

export interface Evidence {
  entry: GlossaryEntry;
  candidates: Candidate[];
}

const RARE_WORD_COUNT = 4000;
/** The last words of a smaller table are not rare. */
const MIN_WORDS_FOR_RARE_CENTROID = 40_000;
const SAMPLED_PAIR_COUNT = 2000;
const MIN_COSINE_SCALE = 0.02;
const MAX_QUERY_SUBWORDS = 12;
/** Added to a lexical neighbour's score, in units of `cosineScale`, for its second and third shared subword. */
const SHARED_SUBWORD_BONUS = 1.5;

function estimateCosineScale({ table, common, mean, dimension }: Lexicon): number {
  const random = new Random("spread");
  const sampleRow = () => {
    const row = common[random.nextInteger(common.length)];
    return { vector: table.row(row), norm: table.norms[row] };
  };
  const pair = new Float32Array(2 * dimension);
  const [first, second] = [pair.subarray(0, dimension), pair.subarray(dimension)];
  let sumOfSquares = 0;
  for (let index = 0; index < SAMPLED_PAIR_COUNT && common.length > 0; index++) {
    writeDirections([sampleRow(), sampleRow()], mean, pair);
    sumOfSquares += dot(first, second) ** 2;
  }
  return Math.max(Math.sqrt(sumOfSquares / SAMPLED_PAIR_COUNT), MIN_COSINE_SCALE);
}

/** Retrieves the candidate vectors for an entry from one table. */
export class CandidateRetriever {
  readonly lexicon: Lexicon;
  readonly settings: EvidenceSettings;
  /** The root mean square cosine of random pairs of centred vectors. Features measure cosines in this unit. */
  readonly cosineScale: number;
  /** `lexicon.centredNorm`, computed once. */
  readonly centredNorm: number;
  readonly #index: CharacterIndex;
  readonly #subwordCentroids: SubwordCentroids;
  /** Words with few training occurrences share a direction, whatever they mean. The network can subtract it. */
  readonly #rareCentroid: Candidate[] = [];
  readonly #centredNorms: Float32Array;
  /** Scratch buffer: for each row, the number of subwords shared with the current headword. */
  readonly #sharedCounts: Uint8Array;
  /** Scratch buffer: the rows with a non-zero count. */
  readonly #matchingRows: Int32Array;

  constructor(lexicon: Lexicon, settings: EvidenceSettings) {
    const { common, mean, table } = lexicon;
    this.lexicon = lexicon;
    this.settings = settings;
    this.#index = new CharacterIndex(lexicon);
    this.#subwordCentroids = new SubwordCentroids(lexicon, this.#index);
    this.#sharedCounts = new Uint8Array(table.size);
    this.#matchingRows = new Int32Array(common.length);
    if (common.length >= MIN_WORDS_FOR_RARE_CENTROID) {
      const vector = table.sumUnitRows(common.subarray(-RARE_WORD_COUNT));
      const wordCount = RARE_WORD_COUNT;
      this.#rareCentroid.push({
        kind: "rare",
        key: "",
        order: 0,
        wordCount,
        vector,
        norm: wordCount,
        rank: 1,
      });
    }

    const meanNorm = norm(mean);
    this.centredNorm = lexicon.centredNorm;
    this.#centredNorms = new Float32Array(table.size);
    table.approximateCosines(mean, common).forEach((cosine, index) => {
      this.#centredNorms[common[index]] = Math.sqrt(
        Math.max(1 - 2 * cosine * meanNorm + meanNorm ** 2, 1e-6),
      );
    });
    this.cosineScale = estimateCosineScale(lexicon);
  }

  /** `excludedRow` is left out of the lexical neighbours and the subword centroids. */
  retrieveCandidates(
    entry: GlossaryEntry,
    vocabulary: Vocabulary,
    excludedRow = this.lexicon.find(entry.word),
  ): Evidence {
    const subwords = splitSubwords(entry.word);
    const fromTexts = findTextCandidates(entry, vocabulary, this.settings);
    const definitionWords = fromTexts.definitionWords.slice(0, this.settings.definitionWords);
    const substrings = vocabulary
      .substrings(entry.word)
      .filter(({ key }) => hasLetter(key))
      .sort((a, b) => b.key.length - a.key.length || b.start - a.start)
      .slice(0, this.settings.substrings)
      .map(({ key, known }, order): Candidate => ({ kind: "substring", key, order, ...known }));
    const subwordCentroids = this.#subwordCentroids.createCandidates(subwords, excludedRow);

    let textDirection = this.#computeDirection(definitionWords, computeSifWeight);
    const usageCentroids = fromTexts.centroids.filter(({ text }) => text?.span === "wideWindow");
    if (usageCentroids.length > 0)
      textDirection = scaleToNorm(addScaled(this.#computeDirection(usageCentroids), textDirection, 1));
    const query = scaleToNorm(addScaled(this.#computeDirection(subwordCentroids), textDirection, 1));
    const lexicalNeighbours = this.#findLexicalNeighbours(subwords, query, excludedRow).map(
      (row, order): Candidate => ({
        kind: "kin",
        key: this.lexicon.keys[row],
        order,
        ...vocabulary.getEntry(row),
      }),
    );

    const mentions = new Map(fromTexts.definitionWords.map(({ key, mention }) => [key, mention]));
    for (const word of [...substrings, ...lexicalNeighbours]) word.mention = mentions.get(word.key);
    const textWords = [...definitionWords, ...fromTexts.usageWords];
    const words = [...textWords, ...substrings, ...lexicalNeighbours];
    compareCharacters(
      words.map(({ key }) => key),
      subwords,
      { centroids: this.#subwordCentroids, excludedRow, textDirection, cosineScale: this.cosineScale },
    ).forEach((features, index) => (words[index].characterFeatures = features));

    const candidates = [
      ...textWords,
      ...substrings,
      ...subwordCentroids,
      ...lexicalNeighbours,
      ...fromTexts.centroids,
    ];
    return { entry, candidates: candidates.length > 0 ? [...candidates, ...this.#rareCentroid] : [] };
  }

  /** Returns the weighted sum of the candidates' centred vectors, normalised. */
  #computeDirection(
    candidates: readonly Candidate[],
    getWeight: (candidate: Candidate) => number = () => 1,
  ): Float32Array {
    const sum = new Float32Array(this.lexicon.dimension);
    let totalWeight = 0;
    for (const candidate of candidates) {
      addScaled(sum, candidate.vector, getWeight(candidate) / candidate.norm);
      totalWeight += getWeight(candidate);
    }
    return scaleToNorm(addScaled(sum, this.lexicon.mean, -totalWeight));
  }

  /** Returns the rows that contain one of `subwords` and are nearest to `query`, a centred unit vector. */
  #findLexicalNeighbours(subwords: readonly string[], query: Float32Array, excludedRow: number): number[] {
    const { table, mean } = this.lexicon;
    const sharedCounts = this.#sharedCounts;
    let count = 0;
    for (const subword of [...new Set(subwords)].slice(-MAX_QUERY_SUBWORDS)) {
      const rows = this.#index.findRows(subword);
      for (let index = 0; index < rows.length; index++)
        if (rows[index] !== excludedRow && sharedCounts[rows[index]]++ === 0)
          this.#matchingRows[count++] = rows[index];
    }

    const rows = this.#matchingRows.subarray(0, count);
    const cosines = table.approximateCosines(query, rows);
    const offset = dot(mean, query);
    const scores = new Float64Array(count);
    for (let index = 0; index < count; index++) {
      const row = rows[index];
      const bonus = SHARED_SUBWORD_BONUS * Math.min(sharedCounts[row] - 1, 2);
      scores[index] = (cosines[index] - offset) / this.#centredNorms[row] / this.cosineScale + bonus;
      sharedCounts[row] = 0;
    }
    return findTopKIndices(scores, this.settings.kin).map((index) => rows[index]);
  }
}
