// Writes a corpus of any size to stdout, by recombining the clauses of a corpus into new sentences.
// Usage: node packages/corpus/benchmark/generate-corpus.ts BYTES CORPUS_FILE...
import { pipeline } from "node:stream/promises";
import { readCorpus } from "@xinci/text";

const CLAUSES_PER_CHUNK = 12_000;
const SEPARATORS = ["，", "，", "。", "，", "，", "。\n"];

const clauses = (await Array.fromAsync(readCorpus(process.argv.slice(3))))
  .flat()
  .flatMap((line) => line.split(/[，。]/));

function* generateChunks(totalBytes: number): Generator<Buffer> {
  let state = 1;
  for (let byteCount = 0; byteCount < totalBytes;) {
    let text = "";
    for (let index = 0; index < CLAUSES_PER_CHUNK; index++) {
      // The Park-Miller generator.
      state = (state * 48_271) % 2_147_483_647;
      text += clauses[state % clauses.length] + SEPARATORS[index % SEPARATORS.length];
    }
    const chunk = Buffer.from(text);
    byteCount += chunk.length;
    yield chunk;
  }
}

await pipeline(generateChunks(Number(process.argv[2])), process.stdout);
