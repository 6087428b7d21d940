import { constants } from "node:os";
import { XinciError } from "@xinci/io";
import type { Command } from "commander";
import { report } from "./stderr.ts";

/** By error code, a sentence to append to the error's message, or a function that returns one. */
export type Remedies = Readonly<Record<string, string | ((error: XinciError) => string | undefined)>>;

export interface RunProgramOptions {
  remedies?: Remedies;
}

/** Runs a command line. A failure prints one message and exits with status 1; XINCI_DEBUG adds the stack trace. */
export async function runProgram(program: Command, { remedies = {} }: RunProgramOptions = {}): Promise<void> {
  // Unlike the default signal action, `process.exit` runs the handlers that remove temporary files.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => {
      report("interrupted");
      process.exit(128 + constants.signals[signal]);
    });
  }
  const exitWithError = (error: unknown): never => {
    if (process.env.XINCI_DEBUG) console.error(error);
    else report(`error: ${formatError(classifyAllocationFailure(error), remedies)}`);
    process.exit(1);
  };
  // A consumer such as `head` closes the pipe when it has read enough.
  process.stdout.on("error", (error: NodeJS.ErrnoException) =>
    error.code === "EPIPE" ? process.exit(0) : exitWithError(error),
  );
  // A closed stderr must not abort the command.
  process.stderr.on("error", () => {});
  process.on("uncaughtException", exitWithError);
  await program.parseAsync().catch(exitWithError);
}

function formatError(error: unknown, remedies: Remedies): string {
  if (!(error instanceof XinciError)) return error instanceof Error ? error.message : String(error);
  const remedy = remedies[error.code];
  const sentence = typeof remedy === "function" ? remedy(error) : remedy;
  return sentence ? `${error.message} ${sentence}` : error.message;
}

/** V8 identifies an allocation failure only by its message. */
function classifyAllocationFailure(cause: unknown): unknown {
  if (!(cause instanceof Error)) return cause;
  if (cause.message.includes("Array buffer allocation failed")) {
    return new XinciError("OUT_OF_MEMORY", `${cause.message}: there is not enough memory.`, { cause });
  }
  if (cause.message.includes("WebAssembly.Memory()")) {
    const message =
      "there is not enough memory for the search index. " +
      "Under ulimit -v, set NODE_OPTIONS=--disable-wasm-trap-handler.";
    return new XinciError("OUT_OF_MEMORY", message, { cause });
  }
  return cause;
}
