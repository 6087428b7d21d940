import type { Entry } from "../schemas.ts";
import { GlossaryDatabase, type GlossaryChange, type Term } from "./glossary-database.ts";

/** Exactly the characters that the server trims from a word, so that responses can be matched by word. */
const PADDING = /^[\s\u200b\u2060]+|[\s\u200b\u2060]+$/g;

export function trimWord(word: string): string {
  return word.replace(PADDING, "");
}

/** The glossary being edited. Each change is saved in the browser and sent to the page's other tabs. */
class GlossaryStore {
  fileName = "";
  /** False once a read or write of the database has failed. */
  isPersistent = true;
  readonly #termsById = new Map<number, Term>();
  readonly #listeners: ((change: GlossaryChange) => void)[] = [];
  readonly #channel = new BroadcastChannel("xinci.glossary");
  #database: GlossaryDatabase | undefined;
  #pendingWriteCount = 0;
  #lastId = 0;

  async load(): Promise<void> {
    this.#channel.onmessage = ({ data }) => this.#applyChange(data);
    addEventListener("beforeunload", (event) => {
      if (this.#pendingWriteCount > 0 || (!this.isPersistent && this.size > 0)) event.preventDefault();
    });
    try {
      this.#database = await GlossaryDatabase.open();
      this.#applyChange(await this.#database.readGlossary());
    } catch {
      this.isPersistent = false;
    }
  }

  get size(): number {
    return this.#termsById.size;
  }

  getTerm(id: number): Term | undefined {
    return this.#termsById.get(id);
  }

  findTerm(word: string): Term | undefined {
    return this.#termsById.values().find(({ entry }) => entry.word === word);
  }

  /** Returns all terms in the glossary's order, including those whose word is still empty. */
  listTerms(): Term[] {
    return [...this.#termsById.values()].sort((left, right) => left.id - right.id);
  }

  /** Returns the terms that can be sent to the server. */
  listNamedTerms(): Term[] {
    return this.listTerms().filter(({ entry }) => entry.word !== "");
  }

  /** Ids derive from the clock, so that two tabs do not assign the same one. */
  createTerm(entry: Entry): Term {
    this.#lastId = Math.max(this.#lastId + 1, Date.now() * 1000);
    return { id: this.#lastId, entry };
  }

  subscribe(listener: (change: GlossaryChange) => void): void {
    this.#listeners.push(listener);
  }

  /** Applies and saves `change`, and returns the change that undoes it. */
  commitChange(change: GlossaryChange): GlossaryChange {
    const { removedIds = [], terms = [], fileName } = change;
    const writtenIds = terms.map(({ id }) => id);
    const inverse = {
      removedIds: writtenIds.filter((id) => !this.#termsById.has(id)),
      terms: [...removedIds, ...writtenIds].flatMap((id) => this.#termsById.get(id) ?? []),
      fileName: fileName === undefined ? undefined : this.fileName,
    };
    void this.#saveChange(change);
    this.#channel.postMessage(change);
    this.#applyChange(change);
    return inverse;
  }

  #applyChange(change: GlossaryChange): void {
    for (const id of change.removedIds ?? []) this.#termsById.delete(id);
    for (const term of change.terms ?? []) {
      this.#termsById.set(term.id, term);
      this.#lastId = Math.max(this.#lastId, term.id);
    }
    this.fileName = change.fileName ?? this.fileName;
    for (const listener of this.#listeners) listener(change);
  }

  async #saveChange(change: GlossaryChange): Promise<void> {
    this.#pendingWriteCount++;
    try {
      await this.#database?.writeChange(change);
    } catch {
      this.isPersistent = false;
      this.#applyChange({});
    } finally {
      this.#pendingWriteCount--;
    }
  }
}

export const glossaryStore = new GlossaryStore();
