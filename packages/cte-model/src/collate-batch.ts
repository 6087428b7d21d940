import { createFloatArray, padSequences, unstackRows, type Arrays, type TableFrame } from "@xinci/core";
import type { CteInput } from "./network.ts";
import type { Token, TokenizedText } from "./tokenize-texts.ts";
import { OOV_TAG_ID, UNKNOWN_ID, type TokenVocabulary } from "./token-vocabulary.ts";

/** Assigns each distinct token a row, with its normalised vector and symbol id. */
function indexDistinctTokens(
  sequences: (Token | undefined)[][],
  ids: ReadonlyMap<string, number>,
  frame: TableFrame,
) {
  const rows = new Map<Token, number>();
  for (const sequence of sequences) {
    for (const token of sequence) if (token && !rows.has(token)) rows.set(token, rows.size);
  }
  const distinctTokens = [...rows.keys()];
  const vectors = createFloatArray(distinctTokens.length, frame.dimension);
  unstackRows(vectors).forEach(
    (output, row) => distinctTokens[row].vector && frame.transform(distinctTokens[row].vector, output),
  );
  return { rows, vectors, ids: distinctTokens.map(({ symbol }) => ids.get(symbol) ?? UNKNOWN_ID) };
}

const createIntegers = (values: number[]) => ({ shape: [values.length], data: Int32Array.from(values) });

export function collateCteBatch(
  batch: readonly TokenizedText[],
  symbols: TokenVocabulary,
  frame: TableFrame,
): Arrays<CteInput> {
  const characters = indexDistinctTokens(
    batch.map((text) => text.characters),
    symbols.characters,
    frame,
  );
  const words = indexDistinctTokens(
    batch.map((text) => text.tokens),
    symbols.tags,
    frame,
  );
  const spellings = padSequences(
    batch.map((text) => text.characters.map((token) => characters.rows.get(token)!)),
  );
  const tokens = padSequences(
    batch.map((text, index) =>
      text.tokens.map((token) => (token ? words.rows.get(token)! : words.rows.size + index)),
    ),
  );
  return {
    characterVectors: characters.vectors,
    characterIds: createIntegers(characters.ids),
    spellings: spellings.ids,
    spellingLengths: spellings.lengths,
    spellingMask: spellings.mask,
    wordVectors: words.vectors,
    tags: createIntegers([...words.ids, ...batch.map(() => OOV_TAG_ID)]),
    tokens: tokens.ids,
    lengths: tokens.lengths,
    mask: tokens.mask,
  };
}
