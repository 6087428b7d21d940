import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { writeFileAtomically, XinciError } from "@xinci/io";
import { z } from "zod";
import { recordSchema, type CellRecord } from "./cell-store.ts";
import type { Cell } from "./cell.ts";

const entrySchema = recordSchema.extend({ key: z.string() });
type Entry = z.infer<typeof entrySchema>;

function parseEntries(file: string, text: string): Entry[] {
  return text.split("\n").flatMap((line, index) => {
    if (!line.trim()) return [];
    try {
      return [entrySchema.parse(JSON.parse(line.trim()))];
    } catch (cause) {
      throw new XinciError(
        "CELL_SCORES_INVALID",
        `${file}, line ${index + 1} is not a valid cell record. Delete the line; its cell will run again.`,
        { details: { file, line: index + 1 }, cause },
      );
    }
  });
}

/** A result cache in one JSON Lines file, sorted by label so that version control shows small diffs. */
export class KeptScores {
  readonly #path: string;
  readonly #entries: Map<string, Entry>;
  #lastSave = Promise.resolve();

  private constructor(path: string, entries: Entry[]) {
    this.#path = path;
    this.#entries = new Map(entries.map((entry) => [entry.key, entry]));
  }

  static async open(path: string): Promise<KeptScores> {
    return new KeptScores(path, existsSync(path) ? parseEntries(path, await readFile(path, "utf8")) : []);
  }

  findRecord(cell: Cell): CellRecord | undefined {
    return this.#entries.get(cell.key);
  }

  addRecord({ key, label }: Cell, { seconds, result }: CellRecord): Promise<void> {
    this.#entries.set(key, { label, key, seconds, result });
    return this.#saveEntries();
  }

  /** Deletes the records of all other cells, such as those of a job's earlier versions. */
  retainCells(cells: readonly Cell[]): Promise<void> {
    const keys = new Set(cells.map(({ key }) => key));
    for (const key of this.#entries.keys()) if (!keys.has(key)) this.#entries.delete(key);
    return this.#saveEntries();
  }

  /** Writes are serialised, so that an older snapshot never replaces a newer one. */
  #saveEntries(): Promise<void> {
    return (this.#lastSave = this.#lastSave.then(async () => {
      const lines = [...this.#entries.values()].map(
        ({ label, key, seconds, result }) => `${JSON.stringify({ label, key, seconds, result })}\n`,
      );
      await mkdir(dirname(this.#path), { recursive: true });
      await writeFileAtomically(this.#path, lines.sort().join(""));
    }));
  }
}
