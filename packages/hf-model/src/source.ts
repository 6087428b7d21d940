import { existsSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isHubModelName } from "@xinci/io";

/** Extensions that mark a missing path as a mistyped table rather than a hub id. */
const TABLE_EXTENSION = /\.(vec|txt|bin|xv|jsonl|w2v|word|char|npy|safetensors|gz|bz2|tar|tgz|zip)$/i;

/** The model's directory if `source` is a weights file beside a config.json, otherwise `source`. */
export function resolveModelSource(source: string): string {
  const isWeightsFile = /^model.*\.safetensors(\.index\.json)?$/.test(basename(source));
  return isWeightsFile && existsSync(join(dirname(source), "config.json")) ? dirname(source) : source;
}

/** True if `source` names a model rather than a vector table: a directory, its weights file, or a hub id "owner/name". */
export function isModelSource(source: string): boolean {
  const path = resolveModelSource(source);
  if (existsSync(path)) return statSync(path).isDirectory();
  return (
    isHubModelName(path) && path.includes("/") && !TABLE_EXTENSION.test(path) && !existsSync(dirname(path))
  );
}
