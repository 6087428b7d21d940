import { createFloatArray, createIntArray, type Arrays } from "@xinci/core";
import { writeDirections } from "@xinci/vectors";
import { CANDIDATE_KINDS, computeSifWeight, type Candidate, type Mention } from "../candidates/candidate.ts";
import type { CandidateRetriever, Evidence } from "../candidates/candidate-retriever.ts";
import { CONTEXT_TOKEN_COUNT, FEATURE_COUNT, POOL_COUNT, type EvidenceInput } from "../network.ts";
import { CHARACTER_FEATURE_COUNT } from "./compare-characters.ts";
import {
  computeEntryFeatures,
  ENTRY_FEATURE_COUNT,
  joinDefinitions,
  TEXT_FEATURE_COUNT,
  writeTextFeatures,
} from "./definition-features.ts";
import { createOrthographicFeatureWriter, ORTHOGRAPHIC_FEATURE_COUNT } from "./orthographic-features.ts";

/**
 * The relative rank (rank / table size) that is assumed for a new word. Training passes each target's own, so that the
 * network can separate meaning from the direction that rare words share.
 */
const DEFAULT_RELATIVE_RANK = 0.25;

/** Context token ids start here; 0 stands for any other token. */
export const FIRST_CONTEXT_TOKEN_ID = 1;

const POOL_BY_KIND = {
  definition: 0,
  first: 1,
  last: 1,
  anywhere: 1,
  containing: 1,
  kin: 2,
  substring: 3,
  rare: 4,
};

const RANK_OFFSET = CANDIDATE_KINDS.length;
const ORTHOGRAPHIC_OFFSET = RANK_OFFSET + 7;
const CHARACTER_OFFSET = ORTHOGRAPHIC_OFFSET + ORTHOGRAPHIC_FEATURE_COUNT;
const POSITION_OFFSET = CHARACTER_OFFSET + CHARACTER_FEATURE_COUNT;

export interface FeatureContext {
  retriever: CandidateRetriever;
  contextTokenIds: ReadonlyMap<string, number>;
}

export function buildContextTokenIndex(tokens: readonly string[]): Map<string, number> {
  return new Map(tokens.map((token, index) => [token, FIRST_CONTEXT_TOKEN_ID + index]));
}

function computeRankFeatures(
  { wordCount, rank, order }: Candidate,
  relativeRank: number,
  centredNorm: number,
): number[] {
  return [
    Math.log(relativeRank / DEFAULT_RELATIVE_RANK),
    centredNorm,
    wordCount ? 0 : Math.log(Math.min(rank, 200_000)) / 4 - 2,
    wordCount ? Math.log(wordCount) / 3 : 0,
    wordCount ? 1 / wordCount : 0,
    1 / (1 + order),
    Math.log1p(order) / 2,
  ];
}

function computePositionFeatures(mention: Mention): number[] {
  return [
    1,
    1 / (1 + mention.position),
    mention.position / mention.tokenCount,
    Math.log(Math.min(mention.tokenCount, 100)) / 2,
    1 / (1 + mention.textIndex),
    Number(mention.isUsage),
    1 / (1 + mention.clauseIndex),
    Number(mention.endsClause),
    Number(mention.isQuoted),
    Math.log(Math.min(mention.count, 8)),
  ];
}

function computePoolingWeight(candidate: Candidate, centredNorm: number): number {
  if (candidate.text) return 0;
  if (candidate.kind === "definition") return computeSifWeight(candidate);
  return candidate.wordCount ? centredNorm : 1;
}

/**
 * Builds the network's inputs, padded to `slotCount` candidates. Every feature is invariant to a rotation of the
 * table, so that one set of weights applies to any table.
 */
export function collateBatch(
  batch: readonly (Evidence & { relativeRank?: number })[],
  { retriever, contextTokenIds }: FeatureContext,
  slotCount = Math.max(1, ...batch.map(({ candidates }) => candidates.length)),
): Arrays<EvidenceInput> {
  const { dimension, mean } = retriever.lexicon;
  const inputs = {
    pieces: createFloatArray(batch.length, slotCount, dimension),
    features: createFloatArray(batch.length, slotCount, FEATURE_COUNT),
    textFeatures: createFloatArray(batch.length, slotCount, TEXT_FEATURE_COUNT),
    entryFeatures: createFloatArray(batch.length, 1, ENTRY_FEATURE_COUNT),
    probes: createFloatArray(batch.length, slotCount, POOL_COUNT),
    mask: createFloatArray(batch.length, slotCount, 1),
    cues: createIntArray(batch.length, slotCount, CONTEXT_TOKEN_COUNT),
    spread: { shape: [1], data: Float32Array.of(retriever.cosineScale) },
  };
  const features = inputs.features.data;
  batch.forEach((evidence, row) => {
    const { entry, candidates, relativeRank = DEFAULT_RELATIVE_RANK } = evidence;
    const texts = { definitionText: joinDefinitions(evidence), usageCount: entry.examples?.length ?? 0 };
    inputs.entryFeatures.data.set(
      computeEntryFeatures(evidence, texts.definitionText, retriever),
      row * ENTRY_FEATURE_COUNT,
    );
    const writeOrthographicFeatures = createOrthographicFeatureWriter(entry);
    const norms = writeDirections(candidates, mean, inputs.pieces.data.subarray(row * slotCount * dimension));
    candidates.forEach((candidate, index) => {
      const { kind, key, mention, characterFeatures } = candidate;
      const slot = row * slotCount + index;
      const centredNorm = norms[index] / retriever.centredNorm;
      inputs.mask.data[slot] = 1;
      const offset = slot * FEATURE_COUNT;
      features[offset + CANDIDATE_KINDS.indexOf(kind)] = 1;
      features.set(computeRankFeatures(candidate, relativeRank, centredNorm), offset + RANK_OFFSET);
      writeOrthographicFeatures(key, features, offset + ORTHOGRAPHIC_OFFSET);
      if (characterFeatures) features.set(characterFeatures, offset + CHARACTER_OFFSET);
      writeTextFeatures(candidate, texts, inputs.textFeatures.data, slot * TEXT_FEATURE_COUNT);
      inputs.probes.data[slot * POOL_COUNT + POOL_BY_KIND[kind]] = computePoolingWeight(
        candidate,
        centredNorm,
      );
      if (!mention) return;
      features.set(computePositionFeatures(mention), offset + POSITION_OFFSET);
      const tokenIds = [mention.previous, key, mention.next].map((token) => contextTokenIds.get(token) ?? 0);
      inputs.cues.data.set(tokenIds, slot * CONTEXT_TOKEN_COUNT);
    });
  });
  return inputs;
}
