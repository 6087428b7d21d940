import { exec } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

/** A user's environment, without the variables and programs that `npm run` adds from this checkout. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_|INIT_CWD|ONNXRUNTIME_)/.test(name)),
  ),
  PATH: process.env.PATH?.split(":")
    .filter((directory) => !directory.endsWith("node_modules/.bin"))
    .join(":"),
};

/**
 * Runs a shell command and returns its stdout. A failure's message holds both outputs.
 * @param {string} cwd
 * @param {string} command
 */
export async function runCommand(cwd, command) {
  const { stdout } = await promisify(exec)(command, { cwd, env, maxBuffer: 2 ** 28 }).catch((error) => {
    throw new Error(`${error.message}${error.stdout}`);
  });
  return stdout;
}

/**
 * An empty project that resolves @xinci packages only from `registry`.
 * @param {string} directory
 * @param {string} registry
 */
export function createProject(directory, registry) {
  mkdirSync(directory);
  writeFileSync(join(directory, "package.json"), JSON.stringify({ type: "module", private: true }));
  writeFileSync(join(directory, ".npmrc"), `@xinci:registry=${registry}\naudit=false\nprefer-offline=true\n`);
  return directory;
}
