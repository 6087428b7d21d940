import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { downloadFile, getCachePath, XinciError, type DownloadOptions } from "@xinci/io";
import { getManifestFile, readManifests, type ManifestFile, type RemoteFile } from "./manifest.ts";

export interface DataOptions extends Pick<DownloadOptions, "stallMilliseconds"> {
  /** The data directory, whose files are not verified. The default is XINCI_DATA. */
  folder?: string;
  /** Downloads go to `datasets/` in this directory. The default is XINCI_CACHE, or else ~/.cache/xinci. */
  cache?: string;
  /** The URL of a copy of the data directory. The default is XINCI_DATA_MIRROR. */
  mirror?: string;
}

export interface FileStatus {
  dataset: string;
  file: string;
  /** `unverified`: present, with no checksum in the manifest. `differs`: present, with another checksum. */
  status: "verified" | "unverified" | "differs" | "missing";
}

/** The path of a manifest's file in the data directory, or else in the cache, into which it is downloaded if necessary. */
export function locateFile(file: string, options: DataOptions = {}): Promise<string> {
  return locateManifestFile(getManifestFile(file), options);
}

export async function locateManifestFile(entry: ManifestFile, options: DataOptions): Promise<string> {
  const { file, bytes, sha256 } = entry;
  const localPath = findLocalFile(file, options);
  if (localPath) return localPath;
  const cachedPath = getCachedPath(file, options);
  if ((await getFileStatus(cachedPath, sha256)) === "verified") return cachedPath;

  const { mirror = process.env.XINCI_DATA_MIRROR } = options;
  if (mirror && bytes && sha256) {
    await downloadDatasetFile(
      { file, bytes, sha256, url: `${mirror.replace(/\/$/, "")}/${file}` },
      cachedPath,
      options,
    );
  } else if ("url" in entry) {
    await downloadDatasetFile(entry, cachedPath, options);
  } else {
    const message = `${file} must be obtained manually. ${entry.obtain} Save it as ${describeDestination(file, options)}.`;
    throw new XinciError("DATASET_MISSING", message, { details: { file } });
  }
  return cachedPath;
}

async function downloadDatasetFile(remote: RemoteFile, path: string, options: DataOptions): Promise<void> {
  try {
    await downloadFile(remote, path, { stallMilliseconds: options.stallMilliseconds });
  } catch (cause) {
    if (!(cause instanceof XinciError) || cause.code !== "DOWNLOAD_FAILED") throw cause;
    const remedy = `Try again, or download it manually and save it as ${describeDestination(remote.file, options)}.`;
    throw new XinciError(cause.code, `${cause.message} ${remedy}`, {
      details: { ...cause.details, file: remote.file },
      cause,
    });
  }
}

function describeDestination(file: string, options: DataOptions): string {
  const directory = getDataDirectory(options);
  return directory ? join(directory, file) : `${file} in a directory, and set XINCI_DATA to that directory`;
}

/** The path of a file in the data directory, or undefined if it is not there. */
export function findLocalFile(file: string, options: DataOptions): string | undefined {
  const directory = getDataDirectory(options);
  if (!directory) return undefined;
  if (!existsSync(directory)) {
    const message = `The data directory ${directory} does not exist. Correct XINCI_DATA, or unset it to download.`;
    throw new XinciError("DATASET_MISSING", message, { details: { directory } });
  }
  const path = join(directory, file);
  return existsSync(path) ? path : undefined;
}

/** Compares every local or cached file with its manifest, without downloading anything. */
export async function checkData(options: DataOptions = {}): Promise<FileStatus[]> {
  const statuses: FileStatus[] = [];
  for (const [dataset, { files }] of Object.entries(readManifests())) {
    for (const { file, sha256 } of files) {
      const path = findLocalFile(file, options) ?? getCachedPath(file, options);
      statuses.push({ dataset, file, status: await getFileStatus(path, sha256) });
    }
  }
  return statuses;
}

async function getFileStatus(path: string, sha256: string | undefined): Promise<FileStatus["status"]> {
  if (!existsSync(path)) return "missing";
  if (!sha256) return "unverified";
  return hash("sha256", await readFile(path)) === sha256 ? "verified" : "differs";
}

function getDataDirectory(options: DataOptions): string | undefined {
  return options.folder ?? process.env.XINCI_DATA;
}

function getCachedPath(file: string, { cache }: DataOptions): string {
  return join(cache || getCachePath(), "datasets", file);
}
