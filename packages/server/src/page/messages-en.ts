import type { PageError } from "./api-client.ts";
import { formatCount, formatMegabyteCount } from "./format-count.ts";

type Details = PageError["details"];

const pluralize = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
const SPLIT_GLOSSARY = "Split the glossary into smaller files.";
const FIELD_NAMES: Record<string, string> = {
  word: "Word",
  aliases: "Aliases",
  definitions: "Definitions",
  examples: "Examples",
};

export const ENGLISH_MESSAGES = {
  /** Fixed texts. Elements of index.html name theirs in a data attribute. */
  labels: {
    tagline: "A vector for a Chinese word that the table lacks, from its definition.",
    wordView: "Word",
    glossaryView: "Glossary",
    word: "Word",
    aliases: "Aliases",
    definitions: "Definitions",
    examples: "Examples",
    definitionsPlaceholder: "Definitions, one on each line",
    definitionsHint: "In Chinese, one on each line. Leave this empty to look up a word that the table has.",
    find: "Find neighbours",
    tryExample: "Try",
    neighbours: "Nearest words",
    neighboursHint: "By cosine. Choose one to explore it.",
    map: "Map",
    mapHint: "The same words, projected to two dimensions. Distances are approximate.",
    evidence: "Main evidence",
    evidenceHint: "The weight of each item in the new vector. A negative weight pushes the vector away.",
    inGlossary: "Your glossary has this definition.",
    differsFromGlossary: "Your glossary has a different definition.",
    saveToGlossary: "Save to glossary",
    addToGlossary: "Add to glossary",
    dropFile: "Drop a glossary here, or choose a file",
    formats: "Excel (.xlsx), CSV, TSV, Markdown, HTML, JSON, YAML, or lines of 词：释义",
    startList: "Start an empty glossary",
    emptyHint:
      "Review and edit the terms, then download the glossary, its vectors or the extended table. Your work is saved in this browser.",
    newGlossary: "New glossary",
    openFile: "Open a file…",
    clearList: "Clear",
    addTerm: "Add a term",
    search: "Search terms",
    order: "Order",
    confidenceOrder: "Lowest confidence first",
    fileOrder: "Glossary order",
    sort: "Sort again",
    resultColumn: "Confidence and nearest words",
    wordColumnTitle: "Word and aliases",
    noMatches: "No term matches the search.",
    pages: "Pages of the list",
    previousPage: "Previous",
    nextPage: "Next",
    updating: "Updating vectors…",
    saved: "Saved in this browser",
    storageError:
      "This browser cannot save your work. Use Download to keep the edited glossary before you leave.",
    retry: "Try again",
    undo: "Undo",
    dismiss: "Dismiss",
    downloadContent: "What to download",
    editedGlossary: "Edited glossary",
    termVectors: "Vectors of the terms",
    extendedTable: "Extended table",
    format: "Format",
    vec: "word2vec text (.vec)",
    bin: "word2vec binary (.bin)",
    download: "Download",
    encoding: "Encoding",
    encodingHint: "This file is not UTF-8. If the preview looks garbled, choose another encoding.",
    gbk: "GBK / GB18030 (simplified)",
    big5: "Big5 (traditional)",
    wordColumn: "Word column",
    definitionColumn: "Definition column",
    chooseColumn: "Choose…",
    open: "Open",
    merge: "Add to the list",
    cancel: "Cancel",
    api: "API description",
  },
  sentenceSeparator: " ",
  tableSize: (wordCount: number, dimension: number) =>
    `Table: ${pluralize(wordCount, "word")}, ${pluralize(dimension, "dimension")}`,
  sources: {
    table: "Its own vector in the table.",
    definitions: "A new vector, from its definitions.",
    characters: "A new vector, inferred without a definition. A definition would improve it.",
  },
  levels: { none: "No vector", guess: "A guess", weak: "Weak", typical: "Typical", strong: "Very good" },
  confidenceLevel: (level: string) => `Confidence: ${level.toLowerCase()}`,
  confidenceHint: (wordCount: string) =>
    `The model expects ${wordCount} of the ten nearest words to be those that a vector trained on real text would have. 1.5 is typical.`,
  evidenceKinds: {
    definition: "in the definition",
    substring: "part of the word",
    kin: "shares a character",
    first: "words with this beginning",
    last: "words with this ending",
    anywhere: "words with this character",
    containing: "words that contain it",
  } as Record<string, string | undefined>,

  summary: (termCount: number, skippedCount: number, lowConfidenceCount: number) =>
    [
      pluralize(termCount, "term"),
      skippedCount > 0 && `${formatCount(skippedCount)} without a vector`,
      lowConfidenceCount > 0 && `${formatCount(lowConfidenceCount)} no better than a guess`,
    ]
      .filter(Boolean)
      .join(" · "),
  pageRange: (first: number, last: number, total: number) =>
    `${formatCount(first)}–${formatCount(last)} of ${formatCount(total)}`,
  exploreTerm: (word: string) => `Explore ${word}`,
  removeTerm: (word: string) => `Remove ${word || "this row"}`,
  removedTerm: (word: string) => `Removed ${word || "the row"}.`,
  savedTerm: (word: string) => `Saved ${word} to the glossary.`,
  clearedList: (count: number) => `Removed ${pluralize(count, "term")}.`,
  missingWord: "Type the word to get a vector.",
  duplicateTerm: "Another row has the same word. Their definitions are combined.",

  readingFile: (name: string) => `Reading ${name}…`,
  previewTitle: (count: number) => `Preview of ${pluralize(count, "term")}`,
  replaceList: (count: number) => `Replace the ${pluralize(count, "term")} in the list`,
  openedFile: (name: string, count: number) => `Opened ${name}, with ${pluralize(count, "term")}.`,
  mergedFile: (addedCount: number, mergedCount: number) =>
    `Added ${pluralize(addedCount, "term")}, and merged ${formatCount(mergedCount)} that the list already had.`,
  preparingFile: (name: string) => `Preparing ${name}…`,
  downloadedFile: (name: string) => `Downloaded ${name}.`,
  extendedTable: (addedCount: number, keptCount: number) =>
    `Added ${pluralize(addedCount, "word")}; the table’s own vector is kept for ${formatCount(keptCount)}.`,
  removedRows: (count: number) =>
    `It omits ${pluralize(count, "previously added word")} that this glossary lacks.`,
  skippedTerms: (count: number) => `It omits ${pluralize(count, "term")} without a vector.`,
  omittedRows: (count: number) => `It omits ${pluralize(count, "row")} without a word.`,
  renamedWords: "This format has underscores in place of the spaces in a word.",

  formatSubject: (subject: string) => `${subject}: `,
  formatPosition({ sheet, line, entry }: Details): string {
    const parts = [sheet && `sheet ${sheet}`, line ? `line ${line}` : entry && `entry ${entry}`].filter(
      Boolean,
    );
    return parts.length > 0 ? `See ${parts.join(", ")}. ` : "";
  },
  /** By `code`, for an error whose `reason` has no message. */
  errors: {
    invalid_request: "The text cannot be used. Check the Word and Definitions fields.",
    forbidden:
      "The server does not accept requests at this address. Open the address that it printed when it started.",
    not_found: "The page and the server are of different versions. Reload the page.",
    wrong_method: "The page and the server are of different versions. Reload the page.",
    wrong_content_type: "The page and the server are of different versions. Reload the page.",
    unknown_word: "The table has no vector for this word. Add a definition.",
    no_evidence:
      "The table knows nothing in this word or its definition. Define it in more common Chinese words.",
    too_large: `That is too large for this page. ${SPLIT_GLOSSARY}`,
    wrong_encoding: "The file is not in this encoding. Choose another under Encoding.",
    unreadable_glossary: "The file cannot be read as a glossary. Save it as .xlsx or CSV, and open it again.",
    internal: "Something failed unexpectedly. Try again; the server’s log may name the cause.",
    busy: "The server is busy. Try again in a moment.",
    unreachable: "The server does not respond. Check that it is still running, and try again.",
    file_unavailable:
      "The browser cannot read it. It may be a folder, or it has been changed or moved. Choose the file again.",
  } satisfies Record<PageError["code"], string>,
  /** By `reason`. */
  reasons: {
    GLOSSARY_COLUMNS: () => "Choose the Word column and the Definition column.",
    GLOSSARY_EMPTY: () => "The file has no terms. It needs a word and its definition on each line or row.",
    GLOSSARY_UNSUPPORTED_FORMAT: ({ format }) =>
      `This format (${format}) cannot be read. Export it as .xlsx or CSV.`,
    GLOSSARY_INVALID_WORKBOOK: () =>
      "The workbook is empty, damaged or password-protected. Save it again as .xlsx.",
    GLOSSARY_SYNTAX: ({ format }) => `The file is not valid ${format}. Correct it, and open it again.`,
    GLOSSARY_LAYOUT: () =>
      "It is unclear which text is the word and which is its definition. Write each term as 词：释义.",
    GLOSSARY_TOO_LARGE: () => `The file has too much content. ${SPLIT_GLOSSARY}`,
    GLOSSARY_INVALID_ENTRY({ field, reason, limit }) {
      const name = FIELD_NAMES[String(field)];
      if (reason === "missing") return "A word is missing. Add it, or remove the entry.";
      if (reason === "too-long")
        return `A line of ${name} has more than ${formatCount(limit)} characters. Shorten it.`;
      if (reason === "too-many")
        return `${name} has more than ${formatCount(limit)} lines. Keep the best few.`;
      if (reason === "control-character")
        return `${name} has a tab or another unprintable character. Remove it.`;
      return `${name} must be text.`;
    },
    ARCHIVE_DAMAGED: () => "The compressed file is damaged. Open an uncompressed copy.",
    REQUEST_FIELD_LIMIT: ({ field, limit }) =>
      /(word|\])$/.test(String(field))
        ? `A line has more than ${formatCount(limit)} characters. Shorten it.`
        : `A field has more than ${formatCount(limit)} lines. Keep the best few.`,
    REQUEST_BODY_LIMIT: ({ limit }) =>
      `This page accepts up to ${formatMegabyteCount(limit)}. ${SPLIT_GLOSSARY}`,
    REQUEST_ENTRY_LIMIT: ({ limit }) =>
      `This page handles up to ${formatCount(limit)} terms. ${SPLIT_GLOSSARY}`,
    REQUEST_CHARACTER_LIMIT: ({ limit }) =>
      `This page handles up to ${formatCount(limit)} characters. ${SPLIT_GLOSSARY}`,
    RESPONSE_SIZE_LIMIT: ({ limit }) =>
      `The vectors would exceed ${formatMegabyteCount(limit)}. ${SPLIT_GLOSSARY}`,
  } as Record<string, ((details: Details) => string) | undefined>,
  /** By `reason`. Each is followed by the first of the lines or words concerned. */
  warnings: {
    GLOSSARY_NO_DEFINITIONS: "The file has no definitions. You can write them in the list.",
    GLOSSARY_MISSING_DEFINITIONS: "Terms without a definition",
    GLOSSARY_DROPPED_QUALIFIERS: "Words whose note in brackets was left out",
    GLOSSARY_AMBIGUOUS_ALIASES: "Aliases left out because they name more than one term",
    GLOSSARY_SKIPPED: "Lines or sheets left out because they hold no term",
    GLOSSARY_JOINED_LINES: "Lines read as part of the term above",
    GLOSSARY_JOINED_CELLS: "Lines whose extra cells were joined to the definition",
    GLOSSARY_DOUBTFUL_ENTRIES: "Lines that may be a heading or a continuation, not a term",
  } as Record<string, string | undefined>,
  otherWarning: "Parts of the file to check",
  formatWarning(title: string, { count, items }: Details): string {
    if (!items) return title;
    const list = [items].flat();
    return `${title} (${formatCount(count)}): ${list.join(", ")}${Number(count) > list.length ? ", …" : ""}`;
  },
};
