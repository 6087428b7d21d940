import { createFloatArray, unstackRows, type FloatArray } from "@xinci/core";
import { tag } from "@xinci/text";
import type { VectorTable } from "@xinci/vectors";
import { createVectorLookup } from "../table-lookups.ts";
import { fitScale, standardiseVector } from "../standard-scale.ts";
import { listTokens, type TokenizedPair } from "./pairs.ts";

/** The id of padding, which also stands for a sentence without tokens. */
const PADDING = 0;
const UNKNOWN_CHARACTER = 0;
const MAX_CHARACTERS_PER_TOKEN = 16;

/** Assigns ids from 1 to the distinct items, in order. */
function assignIds(items: readonly string[]): Map<string, number> {
  return new Map([...new Set(items)].map((item, index) => [item, index + 1]));
}

/** A task's tokens. Those outside the training set have ids and vectors too, which training never updates. */
export class Vocabulary {
  readonly tokens: readonly string[];
  /** Standardised; zeros for a token that the table lacks. */
  readonly vectors: FloatArray;
  readonly rows: readonly Float32Array[];
  /** Each token's characters, as ids below `characterCount`. */
  readonly spellings: readonly number[][];
  readonly characterCount: number;
  readonly #ids: Map<string, number>;
  #partsOfSpeech: { ids: number[]; count: number } | undefined;

  constructor(train: readonly TokenizedPair[], others: readonly TokenizedPair[], table: VectorTable) {
    const trainingTokens = [...new Set(listTokens(train))];
    this.#ids = assignIds([...trainingTokens, ...listTokens(others)]);
    this.tokens = ["", ...this.#ids.keys()];

    const scale = fitScale(table, trainingTokens);
    this.vectors = createFloatArray(this.tokens.length, table.dimension);
    this.rows = unstackRows(this.vectors);
    const findVector = createVectorLookup(table);
    for (const [token, id] of this.#ids) {
      const vector = findVector(token);
      if (vector) standardiseVector(vector, scale, this.rows[id]);
    }

    const characters = assignIds(trainingTokens.flatMap((token) => [...token]));
    this.characterCount = characters.size + 1;
    this.spellings = this.tokens.map((token) =>
      [...(token || " ")]
        .slice(0, MAX_CHARACTERS_PER_TOKEN)
        .map((character) => characters.get(character) ?? UNKNOWN_CHARACTER),
    );
  }

  /** Each token's part of speech by jieba, whose tags do not depend on the sentence. */
  get partsOfSpeech(): { ids: number[]; count: number } {
    if (!this.#partsOfSpeech) {
      const tags = this.tokens.map((token) => tag(token).at(-1)?.tag ?? "x");
      const tagIds = assignIds(tags);
      this.#partsOfSpeech = { ids: tags.map((name) => tagIds.get(name)! - 1), count: tagIds.size };
    }
    return this.#partsOfSpeech;
  }

  encode({ first, second, label }: TokenizedPair, maxLength: number): TokenizedPair<number> {
    const encodeTokens = (tokens: string[]) =>
      tokens.length > 0 ? tokens.slice(0, maxLength).map((token) => this.#ids.get(token)!) : [PADDING];
    return { first: encodeTokens(first), second: encodeTokens(second), label };
  }
}
