import { readdir, stat } from "node:fs/promises";
import { join, posix } from "node:path";
import { openRemoteModel, readJson, requireModelFile, type OnProgress } from "@xinci/bert";
import { wrapReadError } from "@xinci/io";
import { z } from "zod";

/** The files of a local or hub model. File names are relative to the model's root, with forward slashes. */
export interface ModelFiles {
  source: string;
  /** The local directory, which for a hub model is in the cache. */
  directory: string;
  names: string[];
  /** The directory of the first sentence-transformers module, which has the tokenizer and the weights; usually ".". */
  mainModule: string;
  /** The directories of the later modules, such as 1_Pooling. */
  otherModules: string[];
  /** The local path of a file, downloaded if necessary. */
  getPath(name: string): Promise<string>;
  /** The name of the main module's file `baseName`, or undefined if it has none. */
  findMainFile(baseName: string): string | undefined;
}

const modulesSchema = z.array(z.object({ path: z.string() }));

/** Lists files recursively, without hidden directories such as .git. Follows links to files, as in the hub's cache. */
export async function listFiles(root: string, directory = "."): Promise<string[]> {
  const names: string[] = [];
  for (const entry of await readdir(join(root, directory), { withFileTypes: true })) {
    const name = posix.join(directory, entry.name);
    if (entry.isDirectory() && !entry.name.startsWith(".")) names.push(...(await listFiles(root, name)));
    else if ((await stat(join(root, name))).isFile()) names.push(name);
  }
  return names;
}

export async function openModelFiles(source: string, onProgress?: OnProgress): Promise<ModelFiles> {
  const remoteModel = await openRemoteModel(source);
  const names =
    remoteModel?.files ??
    (await listFiles(source).catch((error: unknown) => {
      throw wrapReadError(source, error);
    }));
  const getPath = (name: string) => requireModelFile(source, name, onProgress);
  const modules = names.includes("modules.json")
    ? await readJson(await getPath("modules.json"), modulesSchema)
    : [];
  const [mainModule = ".", ...otherModules] = modules.map(({ path }) => posix.normalize(path));
  return {
    source,
    directory: remoteModel?.directory ?? source,
    names,
    mainModule,
    otherModules,
    getPath,
    findMainFile: (baseName) => names.find((name) => name === posix.join(mainModule, baseName)),
  };
}
