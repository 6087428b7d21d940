// CLI commands from a cold start, and warm library calls. The peer only averages the vectors of a definition's words.
import { join } from "node:path";
import { writeTable } from "@xinci/vectors";
import { timeFastestRun, runPeer, type Suite } from "../harness.ts";
import { runGensim } from "../tables/gensim.ts";
import { unpackReferenceTable, writeGlossaries } from "../tables/inputs.ts";
import { runLibrary, runXinci } from "../tables/run-node.ts";

const WORD = "茶叶";
const RUN_COUNT = 3;

const runSuite: Suite = async function* ({ dataDirectory, temporaryDirectory }) {
  const peer = "jieba and gensim's mean";
  const { table } = await unpackReferenceTable(dataDirectory, temporaryDirectory);
  const [binary, xv, kv, output] = ["table.bin", "table.xv", "table.kv", "out.vec"].map((name) =>
    join(temporaryDirectory, name),
  );
  await writeTable(binary, table);
  await writeTable(xv, table);
  await runGensim(binary, "--save", kv);
  const [singleGlossary, largeGlossary] = await writeGlossaries(
    { dataDirectory, temporaryDirectory },
    table,
    [1, 2000],
  );
  const runPython = (...args: string[]) =>
    runPeer<{ embed: number }>("gensim/gensim_embed.py", [kv, ...args]);

  const commands: [job: string, args: string[], peerArgs: string[], runCount: number][] = [
    ["similar, a known word", ["similar", WORD, "--vectors", xv], ["--word", WORD], RUN_COUNT],
    ["similar, a known word, built-in table", ["similar", WORD], ["--word", WORD], RUN_COUNT],
    ["embed, 1 word, built-in table", ["embed", singleGlossary], ["--glossary", singleGlossary], RUN_COUNT],
    [
      "embed, 2,000 words and their neighbours",
      ["embed", largeGlossary, "--vectors", xv],
      ["--glossary", largeGlossary],
      1,
    ],
    [
      "embed -o, 2,000 words",
      ["embed", largeGlossary, "--vectors", xv, "-o", output],
      ["--glossary", largeGlossary, "--output", output],
      2,
    ],
  ];
  for (const [job, args, peerArgs, runCount] of commands) {
    const { seconds, peakMegabytes } = await runXinci(args, runCount);
    yield {
      job: `xinci ${job}`,
      seconds,
      peerSeconds: {
        [peerArgs[0] === "--word" ? "gensim" : peer]: await timeFastestRun(runCount, () =>
          runPython(...peerArgs),
        ),
      },
      goal: 2,
      note: `peak ${peakMegabytes} MB`,
    };
  }

  for (const [sizeLabel, glossary] of [
    ["1 word", singleGlossary],
    ["2,000 words", largeGlossary],
  ]) {
    const { embed } = await runPython("--glossary", glossary, "--output", output);
    yield {
      job: `Embedder.embed, warm, ${sizeLabel}`,
      seconds: await runLibrary("embed", xv, glossary),
      peerSeconds: { [peer]: embed },
    };
  }
};

export default runSuite;
