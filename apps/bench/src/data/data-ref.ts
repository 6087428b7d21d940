import { readFile } from "node:fs/promises";
import { computeChecksum } from "@xinci/core";
import { checkData, locateFile, readManifests } from "@xinci/datasets";
import type { DataSource } from "./data-source.ts";
import { GENERATED_DATA } from "./generated.ts";
import { REAL_DATA } from "./real.ts";

const SOURCES = { real: REAL_DATA, generated: GENERATED_DATA };
export type SourceName = keyof typeof SOURCES;

/** Identifies data in a cell's parameters: its source, and the checksums of the data sets that the cell reads. */
export interface DataRef {
  source: SourceName;
  checksums: Record<string, string[]>;
}

/** Creates the reference to the data sets with the given manifest names. */
export type DataRefFactory = (...sets: string[]) => DataRef;

export function getDataSource({ source }: DataRef): DataSource {
  return SOURCES[source];
}

/** A missing file has the checksum in its manifest, so that cached scores are found on a machine without the data. */
export async function createDataRefFactory(source: SourceName): Promise<DataRefFactory> {
  if (source === "generated") return () => ({ source, checksums: {} });
  const localChecksums = new Map<string, string>();
  for (const { file, status } of await checkData()) {
    if (status === "differs" || status === "unverified")
      localChecksums.set(file, computeChecksum(await readFile(await locateFile(file))));
  }
  const manifests = readManifests();
  const getChecksums = (set: string) =>
    manifests[set].files.flatMap(({ file, sha256 }) => localChecksums.get(file) ?? sha256 ?? []);
  return (...sets) => ({
    source,
    checksums: Object.fromEntries(sets.map((set) => [set, getChecksums(set)])),
  });
}
