import { statSync } from "node:fs";
import { join } from "node:path";
import { isHubModelName, openHubModel, XinciError, type HubModel } from "@xinci/io";

/** Reports the progress of a long task. */
export type OnProgress = (task: string, doneCount: number, totalCount: number) => void;

export const DEFAULT_BACKBONE = "google-bert/bert-base-chinese";
/** Shipped weights were trained on this commit of `DEFAULT_BACKBONE`. */
const DEFAULT_BACKBONE_REVISION = "8f23c25b06e129b6c986331a13d8d025a92cf0ea";
const BYTES_PER_MEGABYTE = 1e6;

/** The hub listing of `source`, or undefined if `source` is a local directory. */
export async function openRemoteModel(source: string): Promise<HubModel | undefined> {
  const stats = statSync(source, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return undefined;
  if (stats || !isHubModelName(source)) {
    throw new XinciError(
      "MODEL_SOURCE_INVALID",
      `${source} is neither a directory nor a hub id. Give a model's directory, or an id such as ${DEFAULT_BACKBONE}.`,
      { details: { source } },
    );
  }
  return openHubModel(source, {
    revision: source === DEFAULT_BACKBONE ? DEFAULT_BACKBONE_REVISION : undefined,
  });
}

/** The local path of a model's file, or undefined if the model has none. A hub file is downloaded once. */
export async function findModelFile(
  source: string,
  file: string,
  onProgress?: OnProgress,
): Promise<string | undefined> {
  const remoteModel = await openRemoteModel(source);
  if (!remoteModel) {
    const path = join(source, file);
    return statSync(path, { throwIfNoEntry: false }) && path;
  }
  if (!remoteModel.files.includes(file)) return undefined;
  return remoteModel.downloadFile(file, (doneBytes, totalBytes) => {
    if (totalBytes === undefined || totalBytes < BYTES_PER_MEGABYTE) return;
    const [done, total] = [doneBytes, totalBytes].map((bytes) => bytes / BYTES_PER_MEGABYTE);
    onProgress?.(
      `downloading ${file} (MB)`,
      done < total ? Math.floor(done) : Math.ceil(total),
      Math.ceil(total),
    );
  });
}

/** `findModelFile` for a file that the model must have. */
export async function requireModelFile(
  source: string,
  file: string,
  onProgress?: OnProgress,
): Promise<string> {
  const path = await findModelFile(source, file, onProgress);
  if (path) return path;
  throw new XinciError(
    "CHECKPOINT_FILE_MISSING",
    `${source} has no ${file}. Load the model in transformers and call save_pretrained, which writes that file.`,
    { details: { source, file } },
  );
}
