// Copies the JavaScript and the CPU binaries of onnxruntime-node into dist, in the layout that its loader expects.
import assert from "node:assert/strict";
import { cpSync, existsSync, globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { findPackageJSON } from "node:module";
import { dirname, join } from "node:path";

const FILE_PATTERNS = [
  "{dist,lib}/*",
  "bin/*/*/*/{onnxruntime_binding.node,onnxruntime.dll,libonnxruntime.so.1,libonnxruntime.1.dylib}",
];
const STAMP_FILE = "dist/STAMP";

const sourceManifest = findPackageJSON("onnxruntime-node", import.meta.url);
const { version, dependencies } = JSON.parse(readFileSync(sourceManifest, "utf8"));
assert.equal(
  JSON.parse(readFileSync("package.json", "utf8")).dependencies["onnxruntime-common"],
  dependencies["onnxruntime-common"],
  `package.json must require the version of onnxruntime-common that onnxruntime-node ${version} requires`,
);

// The output is too large for the Nx cache, so STAMP_FILE marks a complete copy.
const stamp = `${version} ${FILE_PATTERNS}`;
if (!existsSync(STAMP_FILE) || readFileSync(STAMP_FILE, "utf8") !== stamp) {
  const sourceDirectory = dirname(sourceManifest);
  rmSync("dist", { recursive: true, force: true });
  for (const file of globSync(FILE_PATTERNS, { cwd: sourceDirectory })) {
    cpSync(join(sourceDirectory, file), join("dist", file));
  }
  writeFileSync(STAMP_FILE, stamp);
}
