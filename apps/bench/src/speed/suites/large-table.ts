// A table of fastText's size. The suite needs 12 GB of disk space.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { writeTable } from "@xinci/vectors";
import type { Suite } from "../harness.ts";
import { runGensim } from "../tables/gensim.ts";
import { enlargeTable, unpackReferenceTable, writeGlossaries } from "../tables/inputs.ts";
import { runXinci } from "../tables/run-node.ts";

const ROW_COUNT = 2_000_000;
/** gensim takes minutes on the full text file, so its time is extrapolated from this many rows. */
const TEXT_SAMPLE_ROW_COUNT = 50_000;
const MAX_MEGABYTES = 1500;

const runSuite: Suite = async function* ({ dataDirectory, temporaryDirectory }) {
  const { table } = await unpackReferenceTable(dataDirectory, temporaryDirectory);
  const [glossary] = await writeGlossaries({ dataDirectory, temporaryDirectory }, table, [2000]);
  const loadSeconds: Record<string, number> = {};

  for (const [format, extension, timedRowCount] of [
    ["binary", "bin", ROW_COUNT],
    ["text", "vec", TEXT_SAMPLE_ROW_COUNT],
  ] as const) {
    const [input, output] = ["large", "out"].map((name) => join(temporaryDirectory, `${name}.${extension}`));
    await writeTable(input, enlargeTable(table, ROW_COUNT));
    const { seconds, peakMegabytes } = await runXinci(["extend", glossary, "--vectors", input, "-o", output]);
    await rm(output);
    const { load, save } = await runGensim(input, "--save", output, "--limit", String(timedRowCount));
    await Promise.all([rm(input), rm(output)]);
    const extrapolationNote = timedRowCount < ROW_COUNT ? `, extrapolated from ${timedRowCount} rows` : "";
    loadSeconds[`gensim, load ${format} only${extrapolationNote}`] = (load * ROW_COUNT) / timedRowCount;
    yield {
      job: `xinci extend, 2M × 300, ${format} in and out`,
      seconds,
      peerSeconds: {
        [`gensim, load and save only${extrapolationNote}`]: ((load + save) * ROW_COUNT) / timedRowCount,
      },
      goal: format === "binary" ? 3 : 5,
      note: `peak ${peakMegabytes} MB, ${peakMegabytes < MAX_MEGABYTES ? "under" : "over"} ${MAX_MEGABYTES} MB`,
    };
  }

  const xv = join(temporaryDirectory, "large.xv");
  await writeTable(xv, enlargeTable(table, ROW_COUNT));
  const { seconds, peakMegabytes } = await runXinci(["similar", "茶叶", "--vectors", xv]);
  yield {
    job: "xinci similar, 2M × 300 as .xv",
    seconds,
    peerSeconds: loadSeconds,
    goal: 20,
    note: `peak ${peakMegabytes} MB`,
  };
};

export default runSuite;
