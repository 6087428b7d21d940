/** Finds which of many terms occur in a text, in time that does not grow with their number. */
export class TermFinder<Value> {
  readonly #terms: ReadonlyMap<string, Value>;
  /** The lengths of the terms that start with each pair of characters; a term of one character is looked up directly. */
  readonly #lengths = new Map<string, number[]>();

  constructor(terms: ReadonlyMap<string, Value>) {
    this.#terms = terms;
    for (const term of terms.keys()) {
      const lengths = this.#lengths.get(term.slice(0, 2));
      if (!lengths) this.#lengths.set(term.slice(0, 2), [term.length]);
      else if (!lengths.includes(term.length)) lengths.push(term.length);
    }
  }

  findIn(text: string): Value[] {
    const found = new Set<Value | undefined>();
    for (let index = 0; index < text.length; index++) {
      found.add(this.#terms.get(text[index]));
      for (const length of this.#lengths.get(text.slice(index, index + 2)) ?? [])
        found.add(this.#terms.get(text.slice(index, index + length)));
    }
    return [...found].filter((value) => value !== undefined);
  }
}
