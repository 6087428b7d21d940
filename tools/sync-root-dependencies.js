// An install from the git URL resolves only the root package's dependencies, so they must equal the external
// dependencies of @xinci/cli and of the workspaces that it uses. This rewrites them or, with --check, verifies them.
import { readFileSync, writeFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { listDependencyClosure } from "./packaging/workspaces.js";

/** @param {"dependencies" | "optionalDependencies"} field */
function collectExternalDependencies(field) {
  /** @type {Map<string, string>} */
  const ranges = new Map();
  for (const workspace of listDependencyClosure(".", "@xinci/cli")) {
    for (const [name, range] of Object.entries(workspace[field] ?? {})) {
      if (name.startsWith("@xinci/") || ranges.getOrInsert(name, range) === range) continue;
      console.error(
        `${workspace.name} requires ${name}@${range}, but another package requires ${ranges.get(name)}. Use one range.`,
      );
      process.exit(1);
    }
  }
  return ranges.size > 0
    ? Object.fromEntries([...ranges].sort(([a], [b]) => a.localeCompare(b, "en")))
    : undefined;
}

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const dependencies = collectExternalDependencies("dependencies");
const optionalDependencies = collectExternalDependencies("optionalDependencies");

if (!process.argv.includes("--check")) {
  writeFileSync(
    "package.json",
    `${JSON.stringify({ ...manifest, dependencies, optionalDependencies }, null, 2)}\n`,
  );
} else if (
  !isDeepStrictEqual(
    [manifest.dependencies, manifest.optionalDependencies],
    [dependencies, optionalDependencies],
  )
) {
  console.error(
    "The root package's dependencies differ from those of @xinci/cli. Run: npm run sync:dependencies",
  );
  process.exitCode = 1;
}
