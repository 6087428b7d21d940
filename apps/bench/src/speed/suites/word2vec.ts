import { writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { trainTable } from "@xinci/baselines/tables";
import { loadWordPairs, streamCorpus } from "@xinci/datasets";
import { scoreTableSimilarity } from "@xinci/eval-tasks";
import { segment } from "@xinci/text";
import { readTable, type VectorTable } from "@xinci/vectors";
import { runPeer, type Suite } from "../harness.ts";

const SETTINGS = {
  dimension: 100,
  window: 5,
  negatives: 5,
  sample: 1e-4,
  epochs: 2,
  threads: availableParallelism(),
};
const MIN_COUNT = 5;
const LEARNING_RATES = [
  ["skip-gram", 0.025],
  ["cbow", 0.05],
] as const;

interface GensimRun {
  version: string;
  seconds: number;
  trainingSeconds: number;
}

async function* streamSegmentedCorpus(): AsyncIterable<string> {
  const segmentLine = (line: string) =>
    segment(line)
      .filter((word) => word.trim())
      .join(" ");
  for await (const lines of streamCorpus()) yield `${lines.map(segmentLine).join("\n")}\n`;
}

/** Both sides start from the same segmented file and end with the vectors in memory. */
const runSuite: Suite = async function* ({ temporaryDirectory }) {
  const corpus = join(temporaryDirectory, "corpus.txt");
  const output = join(temporaryDirectory, "gensim.bin");
  await writeFile(corpus, streamSegmentedCorpus());
  const pairs = await loadWordPairs("wordsim-240");
  const formatRho = (table: VectorTable) => (100 * scoreTableSimilarity(table, pairs).spearman).toFixed(1);

  for (const [algorithm, rate] of LEARNING_RATES) {
    const flags = Object.entries({ ...SETTINGS, rate, "min-count": MIN_COUNT, corpus, output });
    const peer = await runPeer<GensimRun>("gensim/gensim_train.py", [
      algorithm,
      ...flags.map(([name, value]) => `--${name}=${value}`),
    ]);

    const startTime = performance.now();
    let vocabulary = { time: startTime, tokens: 0 };
    const { table } = await trainTable(
      algorithm,
      { files: [corpus] },
      {
        ...SETTINGS,
        rate,
        minCount: MIN_COUNT,
        onEvent(event) {
          if (event.kind === "vocabulary") vocabulary = { time: performance.now(), tokens: event.tokens };
        },
      },
    );
    const endTime = performance.now();

    const trainingRatio = (1000 * peer.trainingSeconds) / (endTime - vocabulary.time);
    yield {
      job: `train ${algorithm}: ${Math.round(vocabulary.tokens / 1e6)}M tokens, ${SETTINGS.epochs} epochs, dimension ${SETTINGS.dimension}`,
      seconds: (endTime - startTime) / 1000,
      peerSeconds: { [`gensim ${peer.version}`]: peer.seconds },
      goal: 2,
      note: `${trainingRatio.toFixed(1)}× excluding the vocabulary pass; ${algorithm === "skip-gram" ? "xinci shares negative samples across a window and gensim does not; " : ""} wordsim-240 ρ ${formatRho(table)} against ${formatRho(await readTable(output))}`,
    };
  }
};

export default runSuite;
