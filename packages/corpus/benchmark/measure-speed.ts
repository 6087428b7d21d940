// Compares `addUsages` and `discoverWords` with @node-rs/jieba segmenting the same files, read in the same way.
// Usage: node packages/corpus/benchmark/measure-speed.ts TABLE GLOSSARY CORPUS_FILE...
import { Jieba } from "@node-rs/jieba";
import { dict } from "@node-rs/jieba/dict.js";
import { addUsages, discoverWords } from "@xinci/corpus";
import { readCorpus } from "@xinci/text";
import { readInputs } from "./read-inputs.ts";

const { words, entries, files } = await readInputs();
const knownWords = [words];

async function measureSeconds(run: () => Promise<unknown>): Promise<{ cpu: number; wall: number }> {
  const [startUsage, startTime] = [process.cpuUsage(), performance.now()];
  await run();
  const { user, system } = process.cpuUsage(startUsage);
  return { cpu: (user + system) / 1e6, wall: (performance.now() - startTime) / 1e3 };
}

async function segmentCorpus(): Promise<void> {
  const jieba = Jieba.withDict(dict);
  for await (const lines of readCorpus(files)) for (const line of lines) jieba.cut(line, true);
}

const times = {
  jieba: await measureSeconds(segmentCorpus),
  addUsages: await measureSeconds(() => addUsages(entries, files, { knownWords })),
  discoverWords: await measureSeconds(() => discoverWords(files, { knownWords })),
};
for (const [name, { cpu, wall }] of Object.entries(times)) {
  const [cpuRatio, wallRatio] = [times.jieba.cpu / cpu, times.jieba.wall / wall].map((ratio) =>
    ratio.toFixed(2),
  );
  console.log(
    `${name}: ${cpu.toFixed(1)} s of CPU (${cpuRatio}×), ${wall.toFixed(1)} s elapsed (${wallRatio}×)`,
  );
}
