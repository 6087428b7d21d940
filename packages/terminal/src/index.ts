export { encodingOption, limitOption, packageVersion, wholeNumber } from "./options.ts";
export { ProgressBar } from "./progress-bar.ts";
export { runProgram, type Remedies, type RunProgramOptions } from "./run-program.ts";
export { report, warn } from "./stderr.ts";
