import { runPeer } from "../harness.ts";

/** The time of each requested step, in seconds. */
interface GensimReport {
  load: number;
  save: number;
  search: number;
}

export function runGensim(table: string, ...options: string[]): Promise<GensimReport> {
  return runPeer("gensim/gensim_io.py", [table, ...options]);
}
