import type { Remedies } from "@xinci/terminal";

const LIMIT_REMEDY = "Read only the first N words with --limit N.";
const FORCE_REMEDY = "Write to another path, or add --force to replace it.";

/** The sentence that names this program's options, for each error code that an option can resolve. */
export function createRemedies(getCommandName: () => string | undefined): Remedies {
  const getTableEncodingFlag = () => (getCommandName() === "vectors" ? "--encoding" : "--table-encoding");
  const getCorpusEncodingFlag = () => (getCommandName() === "discover" ? "--encoding" : "--corpus-encoding");
  return {
    GLOSSARY_ENCODING: "Name it with --encoding gbk (Excel on Chinese Windows), big5 or utf-16le.",
    GLOSSARY_ENCODING_IS_UTF8: "Omit --encoding; the table's encoding is set with --table-encoding.",
    GLOSSARY_COLUMNS: "Select them with --word-column NAME and --definition-column NAME.",
    GLOSSARY_NO_DEFINITIONS: "With --corpus FILE, usages take the place of definitions.",
    CORPUS_ENCODING: () => `Name it with ${getCorpusEncodingFlag()} gb18030 or big5.`,
    TABLE_ENCODING: ({ details }) =>
      `Name it with ${getTableEncodingFlag()} ${details.detectedEncoding ?? "gbk or big5, for example"}.`,
    TABLE_ENCODING_UNKNOWN: () => `Check ${getTableEncodingFlag()}.`,
    TABLE_TRUNCATED: ({ details: { rowCount } }) =>
      rowCount ? `Or read the complete rows with --limit ${rowCount}.` : undefined,
    TABLE_EXTRA_ROWS: ({ details: { rowCount } }) => `Or read that many with --limit ${rowCount}.`,
    TABLE_TOO_LARGE: LIMIT_REMEDY,
    OUT_OF_MEMORY: LIMIT_REMEDY,
    WORD_NOT_FOUND: "Give a definition with --define or --glossary.",
    MODEL_TABLE_MISMATCH: ({ details }) =>
      `Give that table with --vectors, or run: xinci-train ${details.method} --vectors TABLE --dictionary FILE -o DIR. Without --model, the built-in weights work on any table.`,
    TOO_FEW_SHARED_WORDS: "Omit --model to select the default model.",
    SERVER_PORT_IN_USE: "Stop it, or choose another with --port.",
    SERVER_PORT_DENIED: "Choose a port above 1023 with --port.",
    SERVER_HOST_UNAVAILABLE: "Correct --host.",
    OUTPUT_PROTECTED: FORCE_REMEDY,
    OUTPUT_NOT_EMPTY: FORCE_REMEDY,
  };
}
