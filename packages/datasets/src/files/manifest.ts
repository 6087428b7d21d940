import { readdirSync, readFileSync } from "node:fs";
import { z } from "zod";

const file = z.string();
const checksum = { bytes: z.int().positive(), sha256: z.hash("sha256") };
const remoteFile = z.object({ file, url: z.url(), ...checksum });
/** A file with no public URL: `obtain` says how to get it. */
const manualFile = z.object(checksum).partial().extend({ file, obtain: z.string() });
const manifest = z.object({
  title: z.string(),
  source: z.string(),
  licence: z.string(),
  files: z.array(z.union([remoteFile, manualFile])),
});

export type Manifest = z.infer<typeof manifest>;
export type ManifestFile = Manifest["files"][number];
export type RemoteFile = z.infer<typeof remoteFile>;

const MANIFEST_DIRECTORY_URL = new URL("../../dist/datasets/", import.meta.url);

let manifests: Record<string, Manifest> | undefined;

/** Every data set's manifest, by name. */
export function readManifests(): Record<string, Manifest> {
  return (manifests ??= Object.fromEntries(
    readdirSync(MANIFEST_DIRECTORY_URL).map((name) => [
      name,
      manifest.parse(
        JSON.parse(readFileSync(new URL(`${name}/manifest.json`, MANIFEST_DIRECTORY_URL), "utf8")),
      ),
    ]),
  ));
}

export function getManifestFile(name: string): ManifestFile {
  const manifestFile = Object.values(readManifests())
    .flatMap(({ files }) => files)
    .find((entry) => entry.file === name);
  if (!manifestFile) throw new RangeError(`No data set has a file named ${name}.`);
  return manifestFile;
}
