import { ByteWindow, extractFiles, readFileChunks, wrapReadError } from "@xinci/io";

/** The regular files of a tar archive, which may be compressed. */
export async function readTarMembers(path: string): Promise<{ name: string; bytes: Buffer }[]> {
  const members = [];
  const chunks = readFileChunks(path);
  try {
    for await (const { member = "", input } of extractFiles({ input: new ByteWindow(chunks) })) {
      members.push({ name: member, bytes: Buffer.concat(await Array.fromAsync(input.readRemaining())) });
    }
  } catch (error) {
    throw wrapReadError(path, error);
  } finally {
    await chunks.return(undefined);
  }
  return members;
}
