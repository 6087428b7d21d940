import { XinciError } from "@xinci/io";
import { MAX_DIMENSION } from "../limits.ts";
import { NPY_MAGIC } from "./npy-header.ts";
import { parseHeader, type Header } from "./word2vec-header.ts";
import { countValues, isValue, splitFields } from "./word2vec-text.ts";
import { XV_MAGIC } from "./xv.ts";

export type TableFormat = "word2vec-text" | "word2vec-binary" | "jsonl" | "xv" | "npy" | "safetensors";

export type Detection =
  | { format: "word2vec-text"; header?: Header; dimension: number }
  | { format: "word2vec-binary"; header: Header }
  | { format: "jsonl" | "xv" | "npy" | "safetensors" }
  | { format: undefined; error: XinciError };

const SAMPLE_LINE_COUNT = 9;
const SPARSE_VALUE = /^\d+:[-+.\de]+$/i;
const NUMERIC_TEXT = /^[-+.,;\de[\]"]{3,}$/;
const DECIMAL_COMMA = /^[-+]?\d+,\d+(e[-+]?\d+)?$/i;

/** Detects a table's format from its first bytes. `path` appears in the conversion commands that errors suggest. */
export function detectFormat(sample: Buffer, path: string): Detection {
  const text = sample.toString("latin1");
  if (text.startsWith(XV_MAGIC)) return { format: "xv" };
  if (text.startsWith(NPY_MAGIC)) return { format: "npy" };
  // The high bytes of the header's 64-bit length, then the start of its JSON.
  if (text.startsWith('\0\0\0\0{"', 4)) return { format: "safetensors" };
  if (text.startsWith("\xff\xfe") || text.startsWith("\xfe\xff")) {
    const details = { detectedEncoding: text.startsWith("\xff") ? "utf-16le" : "utf-16be" };
    return {
      format: undefined,
      error: new XinciError("TABLE_ENCODING", "its encoding is UTF-16.", { details }),
    };
  }
  const signatureReason = describeUnsupportedSignature(sample, JSON.stringify(path));
  if (signatureReason) return rejectFormat(signatureReason);

  const lines = getSampleLines(text);
  if (lines.length === 0)
    return rejectFormat("it is empty. Check that it was written or downloaded completely.");
  if (/^\s*\{\s*"[^"]*"\s*:/.test(lines[0])) return { format: "jsonl" };

  const header = parseHeader(lines[0]);
  const rows = lines.slice(header ? 1 : 0).map(splitFields);
  const matchMostRows = (predicate: (fields: string[]) => boolean) =>
    2 * rows.filter(predicate).length >= Math.max(1, rows.length);
  const matchMostLastFields = (pattern: RegExp) =>
    matchMostRows((fields) => fields.length > 1 && pattern.test(fields[fields.length - 1]));

  if (matchMostLastFields(SPARSE_VALUE)) {
    return rejectFormat(
      "these are sparse vectors (index:value, as in PPMI tables), and only dense ones can be used. Download the dense (SGNS) table, or reduce this one with sklearn.decomposition.TruncatedSVD(300).",
    );
  }
  if (matchMostLastFields(DECIMAL_COMMA)) {
    return rejectFormat("its numbers have decimal commas. Save it with decimal points, as in 0.5.");
  }
  // Two integers above rows of one value are also such a row, unless they declare a dimension of 1.
  const isHeaderDataRow =
    header?.dimension !== 1 &&
    rows.length > 1 &&
    rows.every((fields) => fields.length === 2 && isValue(fields[1]));
  if (header && !isHeaderDataRow) {
    return rows.length === 0 || matchMostRows(isTextRow)
      ? { format: "word2vec-text", header, dimension: header.dimension }
      : { format: "word2vec-binary", header };
  }
  const dataFrameReason = describeDataFrame(rows);
  if (dataFrameReason) return rejectFormat(dataFrameReason);
  const dimension = countValues(rows[0]);
  if (dimension > 0) return { format: "word2vec-text", dimension };
  return rejectFormat(
    "line 1 is neither a header (the word count and the dimension) nor a word followed by numbers, separated by spaces. Give a word2vec, fastText .vec, GloVe, .jsonl or .xv table.",
  );
}

/** The default text output of pandas and NumPy would parse as a headerless table with the wrong words. */
function describeDataFrame(rows: string[][]): string | undefined {
  if (rows.length < 2 || rows[0].length < 4) return undefined;
  const isIndexSequence = (fields: string[]) => fields.every((field, index) => field === String(index));
  const remedy =
    "Save the words and their values alone; in pandas, with the words as the index and header=False.";
  if (isIndexSequence(rows[0]) || isIndexSequence(rows[0].slice(1)))
    return `line 1 numbers the columns. ${remedy}`;
  if (isIndexSequence(rows.map(([first]) => first)) && rows.some(([, second = ""]) => !isValue(second))) {
    return `its first column numbers the rows. ${remedy}`;
  }
  if (rows.every(([first]) => isValue(first)) && rows.some(([first]) => first.includes("."))) {
    return "its rows hold numbers but no words. Put each row's word before its values or, if its words are numbers, add a first line with the word count and the dimension.";
  }
  return undefined;
}

/** Also true of a damaged text row, which must fail as text instead of being read as binary values. */
function isTextRow(fields: string[]): boolean {
  const values = fields.slice(1);
  return isValue(values.at(-1) ?? "") || values.some((field) => NUMERIC_TEXT.test(field));
}

function rejectFormat(reason: string): Detection {
  return { format: undefined, error: new XinciError("TABLE_FORMAT", reason) };
}

function getSampleLines(text: string): string[] {
  return text
    .matchAll(/[^\r\n]+/g)
    .map(([line]) => line)
    .filter((line) => /[^ \t]/.test(line))
    .take(SAMPLE_LINE_COUNT)
    .toArray();
}

function describeUnsupportedSignature(sample: Buffer, quotedPath: string): string | undefined {
  const prefix = sample.toString("latin1", 0, 32);
  const hasSignature = (...signatures: string[]) =>
    signatures.some((signature) => prefix.startsWith(signature));
  const formatConversion = (loadExpression: string) =>
    `Convert it with: python -c 'import gensim; ${loadExpression}.save_word2vec_format("table.vec")'`;

  if (hasSignature("\xba\x16\x4f\x2f") || isUnversionedFastText(sample)) {
    return `it is a fastText model, not a table. Use the .vec file published with it. ${formatConversion(`gensim.models.fasttext.load_facebook_vectors(${quotedPath})`)}`;
  }
  if (hasSignature("\x80\x02", "\x80\x03", "\x80\x04", "\x80\x05")) {
    return `it is a Python pickle, such as gensim's .kv or .model. ${formatConversion(`m = gensim.utils.SaveLoad.load(${quotedPath}); getattr(m, "wv", m)`)}`;
  }
  if (hasSignature("PK\x03\x04")) return `it is a zip archive. Extract it with: unzip ${quotedPath}`;
  if (hasSignature("\xfd7zXZ")) return `it is compressed with xz. Decompress it with: xz -dk ${quotedPath}`;
  if (hasSignature("version https://git-lfs"))
    return "it is a Git LFS pointer. Fetch the table with: git lfs pull";
  return undefined;
}

/** Early fastText models have no magic number. They start with int32 arguments: `dim` first, `loss` and `model` seventh and eighth. */
function isUnversionedFastText(sample: Buffer): boolean {
  const isArgumentInRange = (index: number, maximum: number) =>
    sample.readInt32LE(4 * index) >= 1 && sample.readInt32LE(4 * index) <= maximum;
  return (
    sample.length >= 32 &&
    isArgumentInRange(0, MAX_DIMENSION) &&
    isArgumentInRange(6, 3) &&
    isArgumentInRange(7, 3)
  );
}
