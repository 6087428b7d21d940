import { pipeline } from "node:stream";
import { constants, createGzip, type ZlibOptions } from "node:zlib";
import { checkWritable, wrapWriteError, writeFilesAtomically, XinciError, type OutputFile } from "@xinci/io";
import { copyChunks, encodeChunks, validateSource, type WriteOptions } from "./encode-table.ts";
import { CHUNK_BYTES } from "./formats/encode-rows.ts";
import { encodeMatrixFiles, getVocabularyPath } from "./formats/matrix-files.ts";
import type { TableSource } from "./row-block.ts";

const SINGLE_FILE_EXTENSIONS = ["vec", "txt", "bin", "jsonl", "xv"] as const;
const MATRIX_EXTENSIONS = ["npy", "safetensors"] as const;
type Extension = (typeof SINGLE_FILE_EXTENSIONS | typeof MATRIX_EXTENSIONS)[number];

/** On vectors, zlib's default level is five times slower and saves 10% more. */
const GZIP_OPTIONS: ZlibOptions = { chunkSize: CHUNK_BYTES, level: 4 };
/** Quantised values have a skewed histogram but few repeated sequences. */
const QUANTISED_GZIP_OPTIONS: ZlibOptions = { chunkSize: CHUNK_BYTES, strategy: constants.Z_RLE };

/** Atomically writes the format that the extension selects. */
export async function writeTable(path: string, source: TableSource, options?: WriteOptions): Promise<void> {
  await writeFilesAtomically(createTableFiles(path, source, options));
}

/** The files of `writeTable`, for a caller that passes them to `writeFilesAtomically`, in this order, along with others. */
export function createTableFiles(
  path: string,
  source: TableSource,
  options: WriteOptions = {},
): OutputFile[] {
  const contents = encodeFiles(path, source, options);
  return listTablePaths(path).map((file, index) => ({ path: file, content: contents[index] }));
}

/** The content of each file of `listTablePaths(path)`. */
function encodeFiles(path: string, source: TableSource, options: WriteOptions): AsyncIterable<Uint8Array>[] {
  const { extension, isGzip } = parseExtension(path);
  const { quantise } = options;
  if (quantise && extension !== "xv")
    throw createExtensionError(path, "only .xv can be quantised. End the name in .xv or .xv.gz.");
  if (isMatrixExtension(extension)) {
    const { matrix, vocabulary } = encodeMatrixFiles(validateSource(source, path, options), extension);
    return [matrix, vocabulary];
  }
  const onWarning = (message: string) => options.onWarning?.(`${path}: ${message}`);
  const chunks = encodeChunks(source, extension, path, { ...options, onWarning });
  return [isGzip ? compressChunks(chunks, quantise ? QUANTISED_GZIP_OPTIONS : GZIP_OPTIONS) : chunks];
}

async function* compressChunks(
  chunks: AsyncIterable<Uint8Array>,
  options: ZlibOptions,
): AsyncGenerator<Uint8Array> {
  // The pipeline's error reaches the reader of its last stream.
  yield* pipeline(copyChunks(chunks), createGzip(options), () => {});
}

/** The files that `writeTable` writes for `path`: the table and, for .npy and .safetensors, its vocabulary file. */
export function listTablePaths(path: string): string[] {
  return isMatrixExtension(parseExtension(path).extension) ? [path, getVocabularyPath(path)] : [path];
}

/** Throws the error that `writeTable` would throw for `path`, so that a caller can fail before long work. */
export function checkOutputPath(path: string): void {
  checkWritable(path);
  listTablePaths(path).slice(1).forEach(checkWritable);
}

function parseExtension(path: string): { extension: Extension; isGzip: boolean } {
  const [, suffix, gzipSuffix] = /\.(\w+)(\.gz)?$/.exec(path.toLowerCase()) ?? [];
  const extension = [...SINGLE_FILE_EXTENSIONS, ...(gzipSuffix ? [] : MATRIX_EXTENSIONS)].find(
    (name) => name === suffix,
  );
  if (extension) return { extension, isGzip: gzipSuffix !== undefined };
  throw createExtensionError(
    path,
    `the extension selects the format. Use one of .${SINGLE_FILE_EXTENSIONS.join(", .")}, which .gz may follow, or .${MATRIX_EXTENSIONS.join(" or .")}.`,
  );
}

function isMatrixExtension(extension: Extension): extension is (typeof MATRIX_EXTENSIONS)[number] {
  return MATRIX_EXTENSIONS.some((name) => name === extension);
}

function createExtensionError(path: string, message: string): XinciError {
  return wrapWriteError(path, new XinciError("TABLE_EXTENSION", message));
}
