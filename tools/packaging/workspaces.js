import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/**
 * @typedef {object} Workspace
 * @property {string} directory
 * @property {string} name
 * @property {string[]} files
 * @property {boolean} [private]
 * @property {Record<string, string>} [exports]
 * @property {Record<string, string>} [dependencies]
 * @property {Record<string, string>} [optionalDependencies]
 * @property {Record<string, string>} [peerDependencies]
 * @property {Record<string, string>} [devDependencies]
 */

/**
 * The manifest and directory of every package in a checkout.
 * @param {string} root
 * @returns {Workspace[]}
 */
export function listWorkspaces(root) {
  return globSync("{packages,apps}/*/package.json", { cwd: root })
    .sort()
    .map((path) => join(root, path))
    .map((path) => ({ ...JSON.parse(readFileSync(path, "utf8")), directory: dirname(path) }));
}

/** @param {string} root */
export function listPublishedWorkspaces(root) {
  return listWorkspaces(root).filter((workspace) => !workspace.private);
}

/**
 * The workspace `name` and the workspaces that installing it also installs.
 * @param {string} root
 * @param {string} name
 */
export function listDependencyClosure(root, name) {
  const workspaces = listPublishedWorkspaces(root);
  const closure = new Set(workspaces.filter((workspace) => workspace.name === name));
  for (const { dependencies = {} } of closure) {
    for (const workspace of workspaces) if (workspace.name in dependencies) closure.add(workspace);
  }
  return [...closure];
}
