// Makes the repository installable from its git URL. npm then packs only the root package, and no registry has the
// @xinci packages of this commit, so they are built and copied beside xinci.js.
import { execSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { listDependencyClosure } from "../packaging/workspaces.js";

const MODULES_DIRECTORY = "tools/standalone/node_modules";

// npm also runs this script after every install inside the checkout, which does not need the copies.
const isCheckoutInstall = !relative(".", process.env.INIT_CWD ?? ".").startsWith("..");
if (isCheckoutInstall && process.env.npm_command !== "pack") process.exit();

execSync("npx nx run cli:build", { stdio: ["ignore", process.stderr, process.stderr] });
rmSync(MODULES_DIRECTORY, { recursive: true, force: true });
for (const { name, directory, files } of listDependencyClosure(".", "@xinci/cli")) {
  for (const file of ["package.json", ...files]) {
    cpSync(join(directory, file), join(MODULES_DIRECTORY, name, file), { recursive: true });
  }
}
