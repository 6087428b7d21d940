import { readFile, stat } from "node:fs/promises";
import { quoteText, readFileBytes, XinciError } from "@xinci/io";
import { unzipSync, type Unzipped } from "fflate";
import { findLocalFile, locateFile, type DataOptions } from "./locate.ts";

export interface TextFile {
  /** Identifies the file in error messages. */
  name: string;
  text: string;
}

export interface LineFormat<Item> {
  /** Describes a valid line in error messages. */
  expected: string;
  /** Matches lines that hold no item, such as a header. Blank lines are always skipped. */
  skip?: RegExp;
  /** Returns undefined if the line is malformed. */
  parse(line: string): Item | undefined;
}

/** A file is decoded into one string, and V8's longest has about 536 million characters. */
const MAX_TEXT_BYTES = 500e6;

export async function readTextFile(file: string, options: DataOptions, encoding?: string): Promise<TextFile> {
  const path = await locateFile(file, options);
  checkSize(path, (await stat(path)).size);
  return decodeTextFile(path, await readFileBytes(path, { maxBytes: MAX_TEXT_BYTES }), encoding);
}

/** The `required` files, then those of `optional` that the data directory has. */
export function readTextFiles(
  required: string[],
  optional: string[],
  options: DataOptions,
): Promise<TextFile[]> {
  const files = [...required, ...optional.filter((file) => findLocalFile(file, options))];
  return Promise.all(files.map((file) => readTextFile(file, options)));
}

export async function readZipMembers(
  file: string,
  { members, encoding }: { members: string[]; encoding?: string },
  options: DataOptions,
): Promise<TextFile[]> {
  const path = await locateFile(file, options);
  const archive = await readFile(path);
  let extracted: Unzipped;
  try {
    extracted = unzipSync(archive, { filter: ({ name }) => members.includes(name) });
  } catch (cause) {
    throw new XinciError(
      "ARCHIVE_DAMAGED",
      `${path}: its zip data is damaged or truncated. Download it again.`,
      {
        details: { file: path, format: "zip" },
        cause,
      },
    );
  }
  return members.map((member) => {
    if (!extracted[member])
      throw createDatasetError(path, `the archive lacks ${member}. Use the published archive.`);
    checkSize(`${path}, ${member}`, extracted[member].length);
    return decodeTextFile(`${path}, ${member}`, extracted[member], encoding);
  });
}

export function parseLines<Item>(
  { name, text }: TextFile,
  { expected, skip, parse }: LineFormat<Item>,
): Item[] {
  const items: Item[] = [];
  text.split(/\r\n?|\n/).forEach((rawLine, index) => {
    const line = rawLine.trim();
    if (line === "" || skip?.test(line)) return;
    const item = parse(line);
    if (item === undefined) {
      throw new XinciError(
        "DATASET_INVALID",
        `${name}, line ${index + 1}: expected ${expected}, but found ${quoteText(line)}. Correct or remove the line.`,
        { details: { file: name, line: index + 1 } },
      );
    }
    items.push(item);
  });
  if (items.length === 0) throw createDatasetError(name, "holds no data. Download it again.");
  return items;
}

export function createDatasetError(file: string, message: string, cause?: unknown): XinciError {
  return new XinciError("DATASET_INVALID", `${file}: ${message}`, { details: { file }, cause });
}

function checkSize(file: string, byteLength: number): void {
  if (byteLength <= MAX_TEXT_BYTES) return;
  throw new XinciError(
    "FILE_TOO_LARGE",
    `${file}: holds ${Math.ceil(byteLength / 1e6)} MB, and the limit is ${MAX_TEXT_BYTES / 1e6}. Keep a sample of its lines.`,
    { details: { file, limit: MAX_TEXT_BYTES } },
  );
}

function decodeTextFile(name: string, bytes: Uint8Array, encoding = "utf-8"): TextFile {
  try {
    return { name, text: new TextDecoder(encoding, { fatal: true }).decode(bytes) };
  } catch (cause) {
    throw createDatasetError(
      name,
      `not valid ${encoding}. Save it in that encoding, or download it again.`,
      cause,
    );
  }
}
