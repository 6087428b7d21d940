// Versions, builds and publishes the packages. After a failure, run it again: it publishes only what is missing.
import { execSync } from "node:child_process";
import { copyFileSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { listPublishedWorkspaces } from "./packaging/workspaces.js";

/** @param {string} command */
const runCommand = (command) => execSync(command, { stdio: "inherit" });
const hasUncommittedChanges = () => execSync("git status --porcelain", { encoding: "utf8" }) !== "";

if (hasUncommittedChanges()) {
  console.error("The checkout has uncommitted changes. Commit or remove them first.");
  process.exit(1);
}

runCommand("npx changeset version");
if (hasUncommittedChanges()) {
  runCommand("npm install --package-lock-only --ignore-scripts");
  runCommand('git add --all && git commit --quiet --message "Release new versions"');
}

for (const { directory } of listPublishedWorkspaces(".")) {
  // tsc does not remove the output of deleted source files.
  rmSync(join(directory, "dist"), { recursive: true, force: true });
  if (!existsSync(join(directory, "LICENSE"))) copyFileSync("LICENSE", join(directory, "LICENSE"));
}
runCommand("npx nx run-many -t build --exclude bench --skip-nx-cache --output-style=static");
runCommand("npx changeset publish");
