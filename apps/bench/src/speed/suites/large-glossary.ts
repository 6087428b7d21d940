// Checks that time is linear in the glossary's size, and that memory is bounded.
import { join } from "node:path";
import type { Suite } from "../harness.ts";
import { unpackReferenceTable, writeGlossaries } from "../tables/inputs.ts";
import { runXinci } from "../tables/run-node.ts";

const runSuite: Suite = async function* ({ dataDirectory, temporaryDirectory }) {
  const { table } = await unpackReferenceTable(dataDirectory, temporaryDirectory);
  const runs = [];
  for (const glossary of await writeGlossaries(
    { dataDirectory, temporaryDirectory },
    table,
    [20_000, 200_000],
  ))
    runs.push(await runXinci(["embed", glossary, "-o", join(temporaryDirectory, `out-${runs.length}.bin`)]));
  const [small, large] = runs;
  yield {
    job: "xinci embed -o, 200,000 words",
    seconds: large.seconds,
    peerSeconds: { "xinci, 10 × 20,000 words": 10 * small.seconds },
    goal: 1,
    note: `peak ${large.peakMegabytes} MB against ${small.peakMegabytes} MB`,
  };
};

export default runSuite;
