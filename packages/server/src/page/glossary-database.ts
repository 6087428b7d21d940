import type { Entry } from "../schemas.ts";

/** Ids ascend in the glossary's order. */
export interface Term {
  id: number;
  entry: Entry;
}

export interface GlossaryChange {
  removedIds?: number[];
  /** Inserted or replaced, after the removals. */
  terms?: Term[];
  fileName?: string;
}

const STORE_NAMES = ["terms", "properties"];

/** The glossary in IndexedDB, with one record for each term, so that saving an edit takes constant time. */
export class GlossaryDatabase {
  readonly #database: IDBDatabase;

  private constructor(database: IDBDatabase) {
    this.#database = database;
  }

  static async open(): Promise<GlossaryDatabase> {
    const request = indexedDB.open("xinci", 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("terms", { keyPath: "id" });
      request.result.createObjectStore("properties");
    };
    return new GlossaryDatabase(await waitForResult(request));
  }

  /** Returns the change that turns an empty glossary into the stored one. */
  async readGlossary(): Promise<GlossaryChange> {
    const transaction = this.#database.transaction(STORE_NAMES);
    const [terms, fileName] = await Promise.all([
      waitForResult(transaction.objectStore("terms").getAll()),
      waitForResult(transaction.objectStore("properties").get("fileName")),
    ]);
    return { terms, fileName };
  }

  /** Writes the change in one transaction. */
  writeChange({ removedIds = [], terms = [], fileName }: GlossaryChange): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const transaction = this.#database.transaction(STORE_NAMES, "readwrite");
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
      const termStore = transaction.objectStore("terms");
      for (const id of removedIds) termStore.delete(id);
      for (const term of terms) termStore.put(term);
      if (fileName !== undefined) transaction.objectStore("properties").put(fileName, "fileName");
      // Without an explicit commit, a reload right after a keystroke would abort the transaction.
      transaction.commit();
    });
  }
}

function waitForResult<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
