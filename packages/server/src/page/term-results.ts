import type { EmbedAnswer, Entry, NearestAnswer } from "../schemas.ts";
import { fetchJson, PageError } from "./api-client.ts";
import type { Term } from "./glossary-database.ts";
import { glossaryStore } from "./glossary-store.ts";
import { LatestTask } from "./latest-task.ts";

export interface TermResult {
  /** The entry that was embedded. If it is not the term's current one, the result is outdated. */
  entry: Entry;
  /** In base64. Absent if there is no evidence, or an `error`. */
  vector?: string;
  confidence?: number;
  error?: PageError;
  /** Searched only for displayed terms. They stay visible until the neighbours of a new vector arrive. */
  neighbours?: { vector: string; words: string[] };
}

const NEIGHBOUR_COUNT = 6;
const EDIT_DEBOUNCE_MS = 350;
/** Above this size, edited terms are first embedded alone, and the whole glossary after a longer pause. */
const MAX_IMMEDIATE_TERMS = 300;
const LARGE_GLOSSARY_DEBOUNCE_MS = 1500;

/** The vector, confidence and neighbours of each term. A vector depends on the other terms, so any change updates all. */
class TermResults {
  isUpdating = false;
  /** The reason that the last update failed. */
  error: unknown;
  readonly #resultsById = new Map<number, TermResult>();
  readonly #listeners: (() => void)[] = [];
  readonly #embeddingTask = new LatestTask();
  readonly #searchTask = new LatestTask();
  #displayedIds: readonly number[] = [];

  getResult(id: number): TermResult | undefined {
    return this.#resultsById.get(id);
  }

  subscribe(listener: () => void): void {
    this.#listeners.push(listener);
  }

  setDisplayedIds(ids: readonly number[]): void {
    this.#displayedIds = ids;
    this.#updateNeighbours();
  }

  /** Cancels an update in progress, and starts one. `isEdit` delays it until typing pauses. */
  update(isEdit = false): void {
    this.#setState(true);
    void this.#embeddingTask.run(
      async (signal) => {
        if (isEdit) await sleep(EDIT_DEBOUNCE_MS, signal);
        const terms = glossaryStore.listNamedTerms();
        if (isEdit && terms.length > MAX_IMMEDIATE_TERMS) {
          await this.#embedTerms(
            terms.filter((term) => this.#isEditedOnPage(term)),
            signal,
          );
          await sleep(LARGE_GLOSSARY_DEBOUNCE_MS, signal);
        }
        await this.#embedTerms(terms, signal);
        for (const id of this.#resultsById.keys())
          if (!glossaryStore.getTerm(id)) this.#resultsById.delete(id);
        this.#setState(false);
      },
      (error) => this.#setState(false, error),
    );
  }

  #isEditedOnPage({ id, entry }: Term): boolean {
    return this.#resultsById.get(id)?.entry !== entry && this.#displayedIds.includes(id);
  }

  async #embedTerms(terms: readonly Term[], signal: AbortSignal): Promise<void> {
    if (terms.length === 0) return;
    const request = { entries: terms.map(({ entry }) => entry), vectorFormat: "base64" };
    const response = await fetchJson<EmbedAnswer>("embed", request, signal).catch((error: unknown) => {
      if (error instanceof PageError && typeof error.details.entry === "number") return error;
      throw error;
    });
    if (response instanceof PageError) {
      // One invalid term must not leave the others without results.
      const index = Number(response.details.entry) - 1;
      this.#resultsById.set(terms[index].id, { entry: terms[index].entry, error: response });
      return this.#embedTerms(terms.toSpliced(index, 1), signal);
    }
    const vectorsByWord = new Map(response.vectors.map((item) => [item.word, item]));
    for (const { id, entry } of terms) {
      const { vector, confidence } = vectorsByWord.get(entry.word) ?? {};
      const neighbours = vector ? this.#resultsById.get(id)?.neighbours : undefined;
      this.#resultsById.set(id, { entry, vector: vector as string | undefined, confidence, neighbours });
    }
    this.#notifyListeners();
    this.#updateNeighbours();
  }

  #updateNeighbours(): void {
    const results = this.#displayedIds
      .flatMap((id) => this.#resultsById.get(id) ?? [])
      .filter(({ vector, neighbours }) => vector && vector !== neighbours?.vector);
    if (results.length === 0) return;
    const vectors = results.map(({ entry, vector }) => ({ word: entry.word, vector: vector! }));
    void this.#searchTask.run(
      async (signal) => {
        const { neighbours } = await fetchJson<NearestAnswer>(
          "nearest",
          { vectors, k: NEIGHBOUR_COUNT },
          signal,
        );
        for (const [index, result] of results.entries()) {
          result.neighbours = {
            vector: vectors[index].vector,
            words: neighbours[index].map(({ word }) => word),
          };
        }
        this.#notifyListeners();
      },
      (error) => this.#setState(this.isUpdating, error),
    );
  }

  #setState(isUpdating: boolean, error?: unknown): void {
    this.isUpdating = isUpdating;
    this.error = error;
    this.#notifyListeners();
  }

  #notifyListeners(): void {
    for (const listener of this.#listeners) listener();
  }
}

async function sleep(durationMs: number, signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, durationMs));
  signal.throwIfAborted();
}

export const termResults = new TermResults();
