import { z } from "zod";
import type { TokenizedText } from "./tokenize-texts.ts";

export const UNKNOWN_ID = 0;
/** The POS id reserved for the out-of-vocabulary word. */
export const OOV_TAG_ID = 1;
const FIRST_ID = 2;

export const symbolsSchema = z.object({ characters: z.array(z.string()), tags: z.array(z.string()) });
type SymbolLists = z.infer<typeof symbolsSchema>;

/** Assigns ids to the characters and POS tags that have a learned embedding. */
export class TokenVocabulary {
  readonly lists: SymbolLists;
  readonly characters: ReadonlyMap<string, number>;
  readonly tags: ReadonlyMap<string, number>;

  constructor(lists: SymbolLists) {
    const assignIds = (list: string[]) => new Map(list.map((symbol, index) => [symbol, FIRST_ID + index]));
    this.lists = lists;
    this.characters = assignIds(lists.characters);
    this.tags = assignIds(lists.tags);
  }

  static of(texts: readonly TokenizedText[]): TokenVocabulary {
    const [characters, tags] = [new Set<string>(), new Set<string>()];
    for (const text of texts) {
      for (const { symbol } of text.characters) characters.add(symbol);
      for (const token of text.tokens) if (token) tags.add(token.symbol);
    }
    return new TokenVocabulary({ characters: [...characters].sort(), tags: [...tags].sort() });
  }

  get counts(): { characters: number; tags: number } {
    return { characters: FIRST_ID + this.characters.size, tags: FIRST_ID + this.tags.size };
  }
}
