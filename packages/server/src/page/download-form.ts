import { PageError, postRequest, throwUnreachable } from "./api-client.ts";
import { createElement, getElement } from "./dom.ts";
import type { Term } from "./glossary-database.ts";
import { glossaryStore } from "./glossary-store.ts";
import { messages } from "./language.ts";
import { LatestTask } from "./latest-task.ts";
import { showError, showStatus } from "./status-bar.ts";

/** The file-name suffix for each route. A .jsonl of vectors must not have the name of a .jsonl glossary. */
const FILE_NAME_SUFFIXES: Record<string, string> = {
  "export-glossary": "edited",
  export: "vectors",
  extend: "extended",
};
/** The browser may read the blob after the click has returned. */
const BLOB_LIFETIME_MS = 600_000;

const contentSelect = getElement<HTMLSelectElement>("download-content");
const glossaryFormatSelect = getElement<HTMLSelectElement>("glossary-format");
const tableFormatSelect = getElement<HTMLSelectElement>("table-format");
const downloadTask = new LatestTask();

export function initDownloadForm(): void {
  contentSelect.addEventListener("change", showFormatSelect);
  // The browser may restore the selection after a reload, before this event.
  addEventListener("pageshow", showFormatSelect);
  showFormatSelect();
  getElement("download-form").addEventListener("submit", (event) => {
    event.preventDefault();
    const terms = glossaryStore.listNamedTerms();
    void downloadTask.run(
      (signal) => downloadFile(terms, signal),
      (error) =>
        showError(
          error,
          error instanceof PageError ? terms[Number(error.details.entry) - 1]?.entry.word : undefined,
        ),
    );
  });
}

function showFormatSelect(): void {
  glossaryFormatSelect.hidden = contentSelect.value !== "export-glossary";
  tableFormatSelect.hidden = !glossaryFormatSelect.hidden;
}

/** The server embeds the complete glossary again, so the file never holds a provisional vector. */
async function downloadFile(terms: Term[], signal: AbortSignal): Promise<void> {
  const route = contentSelect.value;
  const format = (tableFormatSelect.hidden ? glossaryFormatSelect : tableFormatSelect).value;
  const stem = glossaryStore.fileName.replace(/(-edited)?(\.\w+)?(\.gz)?$/i, "") || "glossary";
  const fileName = `${stem}-${FILE_NAME_SUFFIXES[route]}.${format}`;
  const entries = terms.map(({ entry }) => entry);
  const unnamedCount = glossaryStore.size - terms.length;

  showStatus({ getText: () => messages.preparingFile(fileName), state: "working" });
  const response = await postRequest(route, { entries, format }, signal);
  const href = URL.createObjectURL(await response.blob().catch(throwUnreachable));
  createElement("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), BLOB_LIFETIME_MS);

  const [addedCount, keptCount, removedCount, skippedCount] = ["added", "kept", "removed", "skipped"].map(
    (name) => Number(response.headers.get(`xinci-${name}`)),
  );
  const hasRenamedWords =
    ["vec", "bin"].includes(format) &&
    entries.some(({ word, aliases = [] }) => [word, ...aliases].join("").includes(" "));
  showStatus({
    // A notice of omitted words stays until it is dismissed.
    state: removedCount + skippedCount + unnamedCount > 0 ? "warning" : undefined,
    getText: () =>
      [
        messages.downloadedFile(fileName),
        route === "extend" && messages.extendedTable(addedCount, keptCount),
        removedCount > 0 && messages.removedRows(removedCount),
        skippedCount > 0 && messages.skippedTerms(skippedCount),
        unnamedCount > 0 && messages.omittedRows(unnamedCount),
        hasRenamedWords && messages.renamedWords,
      ]
        .filter(Boolean)
        .join(messages.sentenceSeparator),
  });
}
