import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { writeFileAtomically } from "@xinci/io";
import { z } from "zod";

export const recordSchema = z.object({
  label: z.string(),
  /** CPU time, summed over threads. */
  seconds: z.number(),
  result: z.unknown(),
});

export type CellRecord = z.infer<typeof recordSchema>;

const RECORD_FILE = "cell.json";

/** Stores each cell in a directory named by its key. A cell is complete once that directory contains its record. */
export class CellStore {
  readonly #rootDirectory: string;

  constructor(rootDirectory: string) {
    this.#rootDirectory = rootDirectory;
  }

  getDirectory(key: string): string {
    return join(this.#rootDirectory, key);
  }

  async createDirectory(key: string): Promise<string> {
    const directory = this.getDirectory(key);
    await mkdir(directory, { recursive: true });
    return directory;
  }

  /** Returns undefined if the record is missing or invalid, so that the cell runs again. */
  async readRecord(key: string): Promise<CellRecord | undefined> {
    try {
      return recordSchema.parse(
        JSON.parse(await readFile(join(this.getDirectory(key), RECORD_FILE), "utf8")),
      );
    } catch {
      return undefined;
    }
  }

  writeRecord(key: string, record: CellRecord): Promise<void> {
    return writeFileAtomically(join(this.getDirectory(key), RECORD_FILE), JSON.stringify(record));
  }
}
