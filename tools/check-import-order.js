// Checks the layering: a package depends only on packages in earlier layers, and imports only those that it declares.
import { globSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { listWorkspaces } from "./packaging/workspaces.js";

const LAYERS = [
  ["io", "onnxruntime"],
  ["vectors", "text", "terminal", "cell-runner", "model-zh"],
  ["lexicon", "datasets"],
  ["core", "corpus"],
  ["method"],
  ["bert"],
  ["aggregator"],
  ["evidence-model", "cte-model", "semts-bert", "baselines", "toy-method"],
  ["embedder", "eval-tasks"],
  ["server", "hf-model"],
  ["cli", "trainer", "bench"],
];

/** Packages whose published code may use only the listed part of the earlier layers. */
const ALLOWED_DEPENDENCIES = new Map([
  // Tensors, ONNX and training are independent of words and tables.
  ["@xinci/core", ["@xinci/io", "@xinci/onnxruntime"]],
]);

const IMPORT_SPECIFIER = /(?:from|import)\s*\(?\s*"([^"]+)"/g;

/** @param {string} name */
function getLayerIndex(name) {
  return LAYERS.findIndex((layer) => layer.includes(name.replace("@xinci/", "")));
}

/** @param {Record<string, string> | undefined} dependencies */
function listInternalNames(dependencies = {}) {
  return Object.keys(dependencies).filter((name) => name.startsWith("@xinci/"));
}

/**
 * @param {import("./packaging/workspaces.js").Workspace} workspace
 * @returns {Generator<string>}
 */
function* findViolations({ name, directory, dependencies, peerDependencies, devDependencies }) {
  const layerIndex = getLayerIndex(name);
  if (layerIndex < 0) return yield `${directory} is missing from LAYERS in tools/check-import-order.js`;
  const runtimeNames = listInternalNames({ ...dependencies, ...peerDependencies });
  const testNames = [...runtimeNames, ...listInternalNames(devDependencies)];
  for (const dependency of testNames) {
    if (getLayerIndex(dependency) >= layerIndex)
      yield `${name} depends on ${dependency}, which is not in an earlier layer`;
  }
  for (const dependency of runtimeNames) {
    if (ALLOWED_DEPENDENCIES.get(name)?.includes(dependency) === false)
      yield `${name} must not depend on ${dependency}`;
  }

  for (const path of globSync(join(directory, "src/**/*.ts"))) {
    const declaredNames = path.endsWith(".spec.ts") ? [name, ...testNames] : runtimeNames;
    for (const [, specifier] of readFileSync(path, "utf8").matchAll(IMPORT_SPECIFIER)) {
      const importedName = specifier.split("/", 2).join("/");
      if (specifier.startsWith(".") && relative(directory, join(dirname(path), specifier)).startsWith("..")) {
        yield `${path} imports ${specifier}, which is outside its package`;
      } else if (importedName.startsWith("@xinci/") && !declaredNames.includes(importedName)) {
        yield `${path} imports ${importedName}, which its package.json does not list`;
      }
    }
  }
}

const violations = listWorkspaces(".").flatMap((workspace) => [...findViolations(workspace)]);
for (const violation of violations) console.error(violation);
process.exitCode = violations.length > 0 ? 1 : 0;
