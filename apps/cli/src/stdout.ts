import { once } from "node:events";

/** Writes to stdout, and waits while its buffer is full. */
export async function writeStdout(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
}
