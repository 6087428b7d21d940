import type { GlossaryEntry } from "@xinci/text";
import { createUnsupportedError } from "../errors.ts";
import type { Model } from "../model/open-model.ts";
import { addTerms, type TokenizerExtension } from "./add-terms.ts";
import { ModelTokenizer } from "./model-tokenizer.ts";

export interface Term {
  /** The entry's word or one of its aliases. */
  text: string;
  entry: GlossaryEntry;
  /** The known tokens of `text` in the original tokenizer. */
  subwordIds: number[];
}

export interface TokenPlan {
  extension: TokenizerExtension;
  /** In the order of their ids. */
  terms: Term[];
  /** Terms that are one token already, or that normalize to the same text as a new token. */
  kept: string[];
  /** Terms that the extended tokenizer would not encode as their own token. */
  skipped: string[];
}

/** Decides which words and aliases become tokens, and verifies each one with the extended tokenizer. */
export function planTokens({ tokenizer, files }: Model, entries: readonly GlossaryEntry[]): TokenPlan {
  if (!tokenizer.hasContiguousIds) {
    throw createUnsupportedError(
      files.source,
      "its token ids have gaps, so libraries would disagree on the ids of new tokens",
      "Give each unused id a token, and remove duplicate tokens.",
    );
  }
  const entryByText = new Map(
    entries.flatMap((entry) => [entry.word, ...(entry.aliases ?? [])].map((text) => [text, entry] as const)),
  );
  // Of the spellings that normalize alike, the first in code unit order gets the token, whatever the glossary's order.
  const textByKey = new Map<string, string>();
  for (const text of [...entryByText.keys()].sort()) textByKey.getOrInsert(tokenizer.normalize(text), text);
  const { candidates = [], kept = [] } = Object.groupBy(entryByText.keys(), (text) =>
    tokenizer.findSingleToken(text) === undefined && textByKey.get(tokenizer.normalize(text)) === text
      ? "candidates"
      : "kept",
  );

  let extension = addTerms(tokenizer, candidates);
  const extendedTokenizer = new ModelTokenizer(extension.json);
  const skipped = new Set(
    extension.terms.filter(
      (text, index) => extendedTokenizer.findSingleToken(text) !== tokenizer.size + index,
    ),
  );
  if (skipped.size > 0)
    extension = addTerms(
      tokenizer,
      candidates.filter((text) => !skipped.has(text)),
    );
  const terms = extension.terms.map((text) => ({
    text,
    entry: entryByText.get(text)!,
    subwordIds: tokenizer.tokenizeKnown(text),
  }));
  return { extension, terms, kept, skipped: [...skipped] };
}
