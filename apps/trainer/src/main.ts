import { installTensorFlow, verifyTensorFlow } from "@xinci/core/train";
import { listMethods } from "@xinci/method";
import { packageVersion, report, runProgram } from "@xinci/terminal";
import { Command } from "commander";
import { createDistillCommand } from "./distill-command.ts";
import { REMEDIES } from "./remedies.ts";
import { createTableCommand } from "./table-command.ts";
import { createTrainCommand } from "./train-command.ts";

const program = new Command("xinci-train")
  .description("Train a method on your own table and dictionary. `xinci embed --model DIR` then uses it.")
  .version(packageVersion(import.meta.url));

try {
  for (const method of await listMethods()) program.addCommand(createTrainCommand(method));
  program.addCommand(createTableCommand());
  program.addCommand(createDistillCommand());
  program
    .command("setup")
    .description("install TensorFlow into ~/.cache/xinci (or XINCI_CACHE), and test it with a training step")
    .action(() => {
      installTensorFlow(report);
      verifyTensorFlow(report);
    });
} catch (error) {
  // An external method may fail to load, or reuse the name of a command or flag.
  program.error(`error: ${(error as Error).message}`);
}

await runProgram(program, { remedies: REMEDIES });
