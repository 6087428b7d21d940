import { packageVersion, runProgram } from "@xinci/terminal";
import { Command } from "commander";
import { createDiscoverCommand } from "./commands/discover.ts";
import { createEmbedCommand } from "./commands/embed.ts";
import { createEvalCommand } from "./commands/eval.ts";
import { createExtendCommand } from "./commands/extend.ts";
import { createServeCommand } from "./commands/serve.ts";
import { createSimilarCommand } from "./commands/similar.ts";
import { createVectorsCommand } from "./commands/vectors.ts";
import { createRemedies } from "./remedies.ts";

const program = new Command("xinci")
  .description(
    "Infer vectors for out-of-vocabulary Chinese words from their definitions, in a table's own space.",
  )
  .version(packageVersion(import.meta.url))
  .addCommand(createEmbedCommand())
  .addCommand(createExtendCommand())
  .addCommand(createSimilarCommand())
  .addCommand(createEvalCommand())
  .addCommand(createDiscoverCommand())
  .addCommand(createVectorsCommand())
  .addCommand(createServeCommand());

await runProgram(program, { remedies: createRemedies(() => program.args[0]) });
