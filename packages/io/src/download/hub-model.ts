import { statSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { wrapWriteError, XinciError } from "../errors.ts";
import { getCachePath } from "../files/paths.ts";
import { writeFileAtomically } from "../files/write-file.ts";
import type { ProgressCallback } from "../streams/read-chunks.ts";
import { downloadFile } from "./download-file.ts";
import { createAccessError, fetchHubListing, type HubConnection, type HubListing } from "./hub-listing.ts";

export interface HubModelOptions {
  /** A branch, tag or commit. The default is `main`. It is resolved once, and stays pinned in the cache. */
  revision?: string;
  /** The default is `HF_ENDPOINT`, or else the Hugging Face Hub. */
  endpoint?: string;
  /** The default is `HF_TOKEN`. */
  token?: string;
}

export interface HubModel {
  commit: string;
  /** The cache directory into which the files are downloaded. */
  directory: string;
  /** The path of every file in the repository. */
  files: string[];
  /** The local path of one of `files`, downloaded unless it is cached. */
  downloadFile(file: string, onProgress?: ProgressCallback): Promise<string>;
}

/** True for "name" and "owner/name". */
export function isHubModelName(text: string): boolean {
  return /^(\w[\w.-]*\/)?\w[\w.-]*$/.test(text);
}

/** Lists a model's files on the Hugging Face Hub. The listing is cached, so cached files need no network. */
export async function openHubModel(
  name: string,
  {
    revision = "main",
    endpoint = process.env.HF_ENDPOINT || "https://huggingface.co",
    token = process.env.HF_TOKEN,
  }: HubModelOptions = {},
): Promise<HubModel> {
  if (!isHubModelName(name)) {
    throw new XinciError("HUB_NAME", `${name} is not a Hugging Face model name of the form owner/name.`, {
      details: { model: name },
    });
  }
  const connection: HubConnection = {
    endpoint: endpoint.replace(/\/+$/, ""),
    headers: token ? { Authorization: `Bearer ${token}` } : {},
  };
  const modelDirectory = getCachePath("hub", name.replace("/", "--"));
  const listingPath = join(modelDirectory, `${encodeURIComponent(revision)}.json`);
  const addRemedy = (error: unknown): never => {
    throw explainHubError(name, error);
  };
  let listing = await readCachedListing(listingPath);
  if (!listing) {
    listing = await fetchHubListing(name, revision, connection).catch(addRemedy);
    await mkdir(dirname(listingPath), { recursive: true }).catch((error: unknown) => {
      throw wrapWriteError(listingPath, error);
    });
    await writeFileAtomically(listingPath, JSON.stringify(listing));
  }
  const { commit, files } = listing;
  const directory = join(modelDirectory, commit);
  return {
    commit,
    directory,
    files: Object.keys(files),
    async downloadFile(file, onProgress) {
      if (!Object.hasOwn(files, file)) {
        throw new XinciError("HUB_FILE_MISSING", `The model ${name} has no file ${file}.`, {
          details: { model: name, file },
        });
      }
      const path = join(directory, file);
      if (statSync(path, { throwIfNoEntry: false })?.size === files[file].bytes) return path;
      const url = `${connection.endpoint}/${name}/resolve/${commit}/${file.split("/").map(encodeURIComponent).join("/")}`;
      await downloadFile({ url, ...files[file] }, path, { headers: connection.headers, onProgress }).catch(
        addRemedy,
      );
      return path;
    },
  };
}

/** Undefined if the file is missing or damaged. */
async function readCachedListing(path: string): Promise<HubListing | undefined> {
  try {
    return JSON.parse(await readFile(path, "utf8"));
  } catch {
    return undefined;
  }
}

function explainHubError(name: string, error: unknown): unknown {
  if (!(error instanceof XinciError) || error.code !== "DOWNLOAD_FAILED") return error;
  if ([401, 403, 404].includes(Number(error.details.status))) return createAccessError(name, error);
  return new XinciError(
    error.code,
    `${error.message} Check the connection and HF_ENDPOINT, or give a directory that holds the model.`,
    { details: { ...error.details, model: name }, cause: error },
  );
}
