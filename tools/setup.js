// Installs and builds what is missing or stale. With --train, it also builds xinci-train and installs TensorFlow.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const STAMP_PATH = "node_modules/.xinci-setup";
const includesTraining = process.argv.includes("--train");

/**
 * Prints the command's output only if it fails, so that stdout holds only the results of `npm start`.
 * @param {string} command
 */
function runCommand(command) {
  const { status, stdout, stderr } = spawnSync(command, {
    shell: true,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (status === 0) return;
  console.error(`${stdout}${stderr}\nSetup stopped: \`${command}\` failed as shown above.`);
  process.exit(1);
}

const { engines } = JSON.parse(readFileSync("package.json", "utf8"));
if (Number.parseInt(process.versions.node) < Number.parseInt(engines.node.replace(">=", ""))) {
  console.error(
    `xinci requires Node.js ${engines.node}, but this is ${process.versions.node}. Upgrade Node.js.`,
  );
  process.exit(1);
}

const lockfileHash = createHash("sha256").update(readFileSync("package-lock.json")).digest("hex");
if (!existsSync(STAMP_PATH) || readFileSync(STAMP_PATH, "utf8") !== lockfileHash) {
  console.error("Installing packages");
  // No dependency needs its install script. onnxruntime-node's would download CUDA libraries.
  runCommand(`npm ${existsSync("node_modules") ? "install --no-save" : "ci"} --include=dev --ignore-scripts`);
  writeFileSync(STAMP_PATH, lockfileHash);
}

console.error("Building");
runCommand(`npx nx run-many -t build -p ${includesTraining ? "cli trainer" : "cli"}`);

if (includesTraining) {
  const { status } = spawnSync(process.execPath, ["apps/trainer/bin/xinci-train.js", "setup"], {
    stdio: "inherit",
  });
  process.exitCode = status ?? 1;
}
