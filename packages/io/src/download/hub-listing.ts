import { XinciError } from "../errors.ts";
import type { FileDigest } from "./download-file.ts";
import { fetchResponse, retryRequest } from "./http.ts";

/** The files of one commit of a model repository, by path. */
export interface HubListing {
  commit: string;
  files: Record<string, FileDigest>;
}

export interface HubConnection {
  endpoint: string;
  headers: Record<string, string>;
}

const REQUEST_TIMEOUT_MILLISECONDS = 30_000;
const OBJECT_ID = /^([0-9a-f]{40}|[0-9a-f]{64})$/;

/** Resolves `revision` to a commit and lists that commit's files. Rejects a response that is not a valid listing. */
export async function fetchHubListing(
  name: string,
  revision: string,
  { endpoint, headers }: HubConnection,
): Promise<HubListing> {
  const { listFiles, modelInfo } = await import("@huggingface/hub");
  const connection = {
    hubUrl: endpoint,
    fetch: (url: string | URL | Request) =>
      fetchResponse(url, { headers, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MILLISECONDS) }),
  };
  return retryRequest(`${endpoint}/${name}`, async () => {
    const listing: HubListing = { commit: "", files: {} };
    try {
      listing.commit = (await modelInfo({ ...connection, name, revision, additionalFields: ["sha"] })).sha;
      checkResponse(OBJECT_ID.test(listing.commit));
      for await (const entry of listFiles({
        ...connection,
        repo: name,
        revision: listing.commit,
        recursive: true,
      })) {
        if (entry.type !== "file") continue;
        const checksum = entry.lfs?.oid ?? entry.oid ?? "";
        // The Hub masks the checksums of a gated model to which the token has no access.
        if (checksum.startsWith("*")) throw createAccessError(name);
        checkResponse(
          OBJECT_ID.test(checksum) && Number.isSafeInteger(entry.size) && isRelativePath(entry.path),
        );
        listing.files[entry.path] = entry.lfs
          ? { bytes: entry.lfs.size, sha256: checksum }
          : { bytes: entry.size, gitBlobId: checksum };
      }
    } catch (error) {
      checkResponse(!(error instanceof SyntaxError));
      throw error;
    }
    checkResponse(Object.keys(listing.files).length > 0);
    return listing;
  });
}

function checkResponse(isValid: boolean): void {
  if (!isValid) throw new Error("the response is not a Hugging Face Hub file listing");
}

/** True if `path` stays inside the directory to which it is joined. */
function isRelativePath(path: string): boolean {
  return path.split(/[/\\]/).every((segment) => segment !== "" && segment !== "..");
}

export function createAccessError(name: string, cause?: unknown): XinciError {
  return new XinciError(
    "HUB_ACCESS",
    `The model ${name} does not exist on the Hugging Face Hub, or is private or gated. Check the name and ` +
      "HF_ENDPOINT, or set HF_TOKEN to a token that has access to it.",
    { details: { model: name }, cause },
  );
}
