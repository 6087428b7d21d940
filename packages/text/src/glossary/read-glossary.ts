import { isAscii, isUtf8 } from "node:buffer";
import { glob, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { Readable } from "node:stream";
import { ByteWindow, decompressStream, readFileChunks, wrapReadError, XinciError } from "@xinci/io";
import { createDecoder } from "../create-decoder.ts";
import {
  getFormatExtension,
  GLOSSARY_EXTENSIONS,
  isWorkbook,
  rejectUnsupportedFormat,
} from "./detect-format.ts";
import { createGlossaryError, WarningCollector } from "./diagnostics.ts";
import { buildEntries } from "./entries/build-entries.ts";
import type { GlossaryEntry } from "./entry.ts";
import { createLimitError, MAX_GLOSSARY_BYTES, MAX_GLOSSARY_FILES } from "./limits.ts";
import { parseRecords, type ParseGlossaryOptions } from "./parse-glossary.ts";
import type { GlossaryRecord, ParseContext } from "./record.ts";

export interface ReadGlossaryOptions extends ParseGlossaryOptions {
  /** A TextDecoder label. The default is UTF-8, and a UTF-16 byte order mark overrides it. */
  encoding?: string;
}

/** Excel's "Unicode Text" and PowerShell write these. */
const BYTE_ORDER_MARKS: Record<string, string | undefined> = { fffe: "utf-16le", feff: "utf-16be" };
const NON_TERM_FILE = /^(?:readme|summary|contributing|changelog|license|_\w+)\.|^~\$/i;

/** Reads a glossary from a file, a pipe, a directory of pages, or bytes. The content may be compressed. */
export async function readGlossary(
  source: string | Uint8Array,
  {
    name = typeof source === "string" ? source : "glossary",
    encoding = "utf-8",
    onWarning,
    ...options
  }: ReadGlossaryOptions = {},
): Promise<GlossaryEntry[]> {
  const context = { ...options, file: name, warnings: new WarningCollector() };
  const isDirectory =
    typeof source === "string" && (await stat(source).catch(() => undefined))?.isDirectory();
  if (!isDirectory) rejectUnsupportedFormat(name);
  const records = isDirectory
    ? await readDirectoryRecords(source, encoding, context)
    : await decodeRecords(await readBytes(source, name), encoding, context);
  const entries = buildEntries(records, context);
  context.warnings.report(onWarning);
  return entries;
}

async function readDirectoryRecords(
  directory: string,
  encoding: string,
  context: ParseContext,
): Promise<GlossaryRecord[]> {
  const paths: string[] = [];
  for await (const path of glob("**/*.*", { cwd: directory, exclude: ["**/node_modules"] })) {
    const isIndex = dirname(path) === "." && /^index\./i.test(path);
    if (
      isIndex ||
      NON_TERM_FILE.test(basename(path)) ||
      !GLOSSARY_EXTENSIONS.includes(getFormatExtension(path))
    )
      continue;
    if (paths.push(path) > MAX_GLOSSARY_FILES)
      throw createLimitError(context.file, MAX_GLOSSARY_FILES, "files");
  }

  const recordsByFile: GlossaryRecord[][] = [];
  let byteCount = 0;
  for (const path of paths.sort()) {
    const file = join(directory, path);
    const bytes = await readBytes(file, file);
    if ((byteCount += bytes.length) > MAX_GLOSSARY_BYTES)
      throw createLimitError(context.file, MAX_GLOSSARY_BYTES, "bytes");
    const records = [...(await decodeRecords(bytes, encoding, { ...context, file }, true))];
    if (records.length === 0) context.warnings.add("GLOSSARY_SKIPPED", { file: context.file }, path);
    recordsByFile.push(records);
  }
  return recordsByFile.flat();
}

async function readBytes(source: string | Uint8Array, file: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let byteCount = 0;
  try {
    const input =
      typeof source === "string"
        ? readFileChunks(source)
        : (await decompressStream(new ByteWindow(Readable.from([source])))).readRemaining();
    for await (const chunk of input) {
      if ((byteCount += chunk.length) > MAX_GLOSSARY_BYTES)
        throw createLimitError(file, MAX_GLOSSARY_BYTES, "bytes");
      chunks.push(chunk);
    }
  } catch (error) {
    throw typeof source === "string" && error instanceof XinciError ? error : wrapReadError(file, error);
  }
  return Buffer.concat(chunks);
}

async function decodeRecords(
  bytes: Buffer,
  encoding: string,
  context: ParseContext,
  isPage = false,
): Promise<Iterable<GlossaryRecord>> {
  if (isWorkbook(context.file, bytes)) {
    const { readWorkbookRecords } = await import("./formats/workbook.ts");
    return readWorkbookRecords(bytes, context);
  }
  return parseRecords(
    decodeText(bytes, BYTE_ORDER_MARKS[bytes.toString("hex", 0, 2)] ?? encoding, context.file),
    context,
    isPage,
  );
}

function decodeText(bytes: Buffer, encoding: string, file: string): string {
  const decoder = createDecoder(encoding);
  // UTF-8 often decodes as garbled GBK or Big5 without an error, whereas the reverse almost never happens.
  if (decoder.encoding !== "utf-8" && isUtf8(bytes) && !isAscii(bytes)) {
    throw createGlossaryError(
      "GLOSSARY_ENCODING_IS_UTF8",
      { file },
      `its encoding is UTF-8, not ${encoding}.`,
      { encoding },
    );
  }
  try {
    return decoder.decode(bytes);
  } catch (cause) {
    // NUL bytes are removed because UTF-16 text without a byte order mark has them too.
    rejectUnsupportedFormat(file, bytes.toString("latin1", 0, 1000).replaceAll("\0", ""));
    const message = `its encoding is not ${encoding}. Specify the encoding, or save the file as UTF-8.`;
    throw createGlossaryError("GLOSSARY_ENCODING", { file }, message, { encoding }, cause);
  }
}
