import type { Random } from "@xinci/core";
import type { Batch } from "@xinci/core/train";
import { Vocabulary, type Lexicon, type Target, type TrainingSet } from "@xinci/lexicon";
import { SignIndex } from "@xinci/vectors";
import { CandidateRetriever, type Evidence } from "../candidates/candidate-retriever.ts";
import { collateBatch } from "../features/collate-batch.ts";
import type { EvidenceInput, EvidenceOutput } from "../network.ts";
import type { EvidenceSettings } from "../settings.ts";
import { augmentExample, sampleVariant, type Example } from "./augment-example.ts";
import { createLoss } from "./loss.ts";

/** Dictionaries have many single characters, and glossaries few. One in this many is a target. */
const SINGLE_CHARACTER_STRIDE = 5;
/** The standard deviation of the noise on the log relative rank, which must not identify a word. */
const RANK_NOISE = 0.5;
const NEIGHBOUR_COUNT = 16;
/** The vectors of rarer words are too noisy to validate on, unless the table was truncated. */
const MAX_VALIDATION_RELATIVE_RANK = 0.5;
const MIN_VALIDATION_RANK_LIMIT = 30_000;

export function getTextLength({ definitions }: Target): number {
  return definitions.join("").length;
}

/** The training examples for one table. */
export class TableDataset {
  readonly lexicon: Lexicon;
  readonly vocabulary: Vocabulary;
  readonly retriever: CandidateRetriever;
  readonly targets: Target[];
  readonly validation: Target[];
  readonly usages: ReadonlyMap<string, readonly string[]>;
  readonly #targetsByLength: Target[];
  readonly #index: SignIndex;
  readonly #neighbourRows = new Map<number, number[]>();

  constructor(
    { lexicon, targets, validation }: TrainingSet,
    settings: EvidenceSettings,
    usages: ReadonlyMap<string, readonly string[]> = new Map(),
  ) {
    this.lexicon = lexicon;
    this.vocabulary = new Vocabulary(lexicon);
    this.retriever = new CandidateRetriever(lexicon, settings);
    this.targets = targets.filter(
      ({ word }, index) => word.length > 1 || index % SINGLE_CHARACTER_STRIDE === 0,
    );
    this.validation = this.selectValidationTargets(validation);
    this.usages = usages;
    this.#targetsByLength = this.targets.toSorted((a, b) => getTextLength(a) - getTextLength(b));
    this.#index = new SignIndex(lexicon.table, lexicon.common, lexicon.mean);
  }

  /** Returns those of `targets` that resemble glossary terms, without their examples. */
  selectValidationTargets(targets: readonly Target[]): Target[] {
    const { ranks, common } = this.lexicon;
    const maxRank = Math.max(MAX_VALIDATION_RELATIVE_RANK * common.length, MIN_VALIDATION_RANK_LIMIT);
    const selected = targets.filter(({ word, row }) => word.length > 1 && ranks[row] <= maxRank);
    return (selected.length > 0 ? selected : targets).map((target) => ({ ...target, examples: [] }));
  }

  /** Returns `count` targets with definitions of similar length. */
  sampleTargets(count: number, random: Random): Target[] {
    const start = random.nextInteger(Math.max(1, this.targets.length - count + 1));
    return this.#targetsByLength.slice(start, start + count);
  }

  createBatch(
    targets: readonly Target[],
    contextTokenIds: ReadonlyMap<string, number>,
    random: Random,
  ): Batch<EvidenceInput, EvidenceOutput> {
    const items = targets.map((target) => {
      const example = augmentExample(target, sampleVariant(random), this, random);
      const relativeRank = Math.min(1, this.lexicon.ranks[target.row] / this.lexicon.common.length);
      return {
        ...this.retrieveCandidates(example),
        example,
        neighbourRows: this.#findNeighbourRows(example.row),
        relativeRank: relativeRank * Math.exp(RANK_NOISE * random.nextNormal()),
      };
    });
    return {
      inputs: collateBatch(items, { retriever: this.retriever, contextTokenIds }),
      loss: createLoss(items, this.lexicon, random),
    };
  }

  retrieveCandidates(example: Example): Evidence {
    // A partly misleading headword can share a character with the target, whose row must not become a candidate.
    const excludedRow = example.variant === "partlyMisleading" ? example.row : undefined;
    return this.retriever.retrieveCandidates(example, this.vocabulary, excludedRow);
  }

  #findNeighbourRows(row: number): number[] {
    return this.#neighbourRows.getOrInsertComputed(row, () =>
      this.#index
        .nearest(this.lexicon.table.row(row), NEIGHBOUR_COUNT + 1)
        .map(({ index }) => index)
        .filter((index) => index !== row),
    );
  }
}
