import { mkdtempDisposableSync, readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { relaunchForTensorFlow } from "@xinci/core/train";
import { XinciError } from "@xinci/io";
import { runProgram } from "@xinci/terminal";
import { Argument, Command } from "commander";
import { formatComparison, TABLE_HEADER } from "./format-comparison.ts";
import type { Suite } from "./harness.ts";

const SUITES = readdirSync(new URL("suites", import.meta.url))
  .filter((file) => file.endsWith(".js"))
  .map((file) => file.slice(0, -".js".length));

async function runSuites(names: string[]): Promise<void> {
  const dataDirectory = process.env.XINCI_DATA;
  if (!dataDirectory)
    throw new XinciError(
      "BENCH_DATA_UNSET",
      "Set XINCI_DATA to the data directory. docs/speed.md lists the required data sets.",
    );
  await relaunchForTensorFlow();
  console.log(TABLE_HEADER);
  for (const name of names.length > 0 ? names : SUITES) {
    const { default: runSuite } = (await import(`./suites/${name}.js`)) as { default: Suite };
    using temporary = mkdtempDisposableSync(join(tmpdir(), `xinci-speed-${name}-`));
    // On SIGINT the process exits without unwinding the stack.
    process.on("exit", temporary.remove);
    const context = { dataDirectory: resolve(dataDirectory), temporaryDirectory: temporary.path };
    for await (const comparison of runSuite(context)) console.log(formatComparison(comparison));
    process.off("exit", temporary.remove);
  }
}

await runProgram(
  new Command("bench:speed")
    .description("Time xinci against its peers, and print the ratios as a Markdown table.")
    .addArgument(new Argument("[suite...]", "the suites to run (default: all)").choices(SUITES))
    .action(runSuites),
);
