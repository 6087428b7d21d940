// Times transformers.js on the encoding job of the bert suite: node bert_transformers.mjs JOB.json
// Run it in the directory where that package is installed. It pins another ONNX Runtime version, so it is not a workspace dependency.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";

const { pipeline } = createRequire(resolve("package.json"))("@huggingface/transformers");
const { checkpoint, sentences, batchSizes } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const results = {};
for (const [precision, dtype] of [
  ["float32", "fp32"],
  ["int8", "q8"],
]) {
  const extract = await pipeline("feature-extraction", checkpoint, { dtype });
  let [seconds, outputs] = [Infinity, []];
  for (const size of batchSizes) {
    const start = performance.now();
    outputs = [];
    for (let first = 0; first < sentences.length; first += size) {
      outputs.push(await extract(sentences.slice(first, first + size), { pooling: "mean" }));
    }
    seconds = Math.min(seconds, (performance.now() - start) / 1000);
  }
  results[precision] = { seconds, vectors: outputs.flatMap((output) => output.tolist()) };
}
console.log(JSON.stringify(results));
