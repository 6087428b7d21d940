// The commands that scan a corpus, against jieba only segmenting the same text. All are timed as complete processes.
import { stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { streamCorpus } from "@xinci/datasets";
import { runPeer, timeFastestRun, type Suite } from "../harness.ts";
import { runXinci } from "../tables/run-node.ts";

async function* streamCorpusText(): AsyncIterable<string> {
  for await (const lines of streamCorpus()) yield `${lines.join("\n")}\n`;
}

const runSuite: Suite = async function* ({ dataDirectory, temporaryDirectory }) {
  const [corpus, vectors, discovered] = ["corpus.txt", "out.vec", "discovered.tsv"].map((name) =>
    join(temporaryDirectory, name),
  );
  await writeFile(corpus, streamCorpusText());
  const megabytes = Math.round((await stat(corpus)).size / 1e6);
  const peerSeconds = {
    "jieba, segmentation only": await timeFastestRun(1, () => runPeer("jieba_cut.py", [corpus])),
  };

  for (const [job, args] of [
    ["embed --corpus, 1,000 words", ["embed", join(dataDirectory, "heldout", "dev.tsv"), "-o", vectors]],
    ["discover", ["discover", "-o", discovered]],
  ] as const) {
    const { seconds, peakMegabytes } = await runXinci([...args, "--corpus", corpus]);
    yield {
      job: `xinci ${job}, ${megabytes} MB of text`,
      seconds,
      peerSeconds,
      goal: 2,
      note: `peak ${peakMegabytes} MB`,
    };
  }
};

export default runSuite;
