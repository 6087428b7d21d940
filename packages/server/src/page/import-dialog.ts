import type { Entry, GlossaryAnswer } from "../schemas.ts";
import { fetchJson, PageError } from "./api-client.ts";
import { MAX_BODY_BYTES } from "./body-limit.ts";
import { describeError } from "./describe-error.ts";
import { createElement, getElement } from "./dom.ts";
import type { Term } from "./glossary-database.ts";
import { glossaryStore } from "./glossary-store.ts";
import { messages } from "./language.ts";
import { LatestTask } from "./latest-task.ts";
import { showError, showStatus } from "./status-bar.ts";
import { commitWithUndo } from "./term-list.ts";

type Preview = Omit<GlossaryAnswer, "warnings">;

const PREVIEW_ENTRY_COUNT = 5;
/** Previewed first when a file is not UTF-8. It is a superset of GBK, which Excel writes on Chinese Windows. */
const LIKELY_ENCODING = "gb18030";

const dialog = getElement<HTMLDialogElement>("import-dialog");
const encodingSelect = getElement<HTMLSelectElement>("encoding");
const columnSelects = {
  wordColumn: getElement<HTMLSelectElement>("word-column"),
  definitionColumn: getElement<HTMLSelectElement>("definition-column"),
};
const parsingTask = new LatestTask();
/** The bytes are read once, so a later change to the file on disk has no effect. */
let upload: { name: string; bytes: ArrayBuffer } | undefined;
let parsedEntries: Entry[] = [];

export function initImportDialog(): void {
  encodingSelect.addEventListener("change", () => {
    showColumnChoice([]);
    void parsingTask.run(previewUpload, showDialogError);
  });
  for (const select of Object.values(columnSelects)) {
    select.addEventListener("change", () => parsingTask.run(previewUpload, showDialogError));
  }
  getElement("import-replace").addEventListener("click", replaceGlossary);
  getElement("import-merge").addEventListener("click", mergeIntoGlossary);
  getElement("import-cancel").addEventListener("click", () => dialog.close());
  // The event is queued, so another file may have reopened the dialog by now.
  dialog.addEventListener("close", () => dialog.open || parsingTask.abort());
}

/** Opens the file directly if nothing needs confirming, and otherwise previews it. The list is unchanged on failure. */
export function importFile(file: File): void {
  void parsingTask.run(
    async (signal) => {
      // A browser reports a response that interrupts its upload as a network error.
      if (file.size > MAX_BODY_BYTES) {
        throw new PageError({
          code: "too_large",
          reason: "REQUEST_BODY_LIMIT",
          details: { limit: MAX_BODY_BYTES },
        });
      }
      showStatus({ getText: () => messages.readingFile(file.name), state: "working" });
      const bytes = await file.arrayBuffer().catch(() => {
        throw new PageError({ code: "file_unavailable" });
      });
      signal.throwIfAborted();
      upload = { name: file.name, bytes };
      encodingSelect.value = "utf-8";
      getElement("encoding-choice").hidden = true;
      showColumnChoice([]);
      try {
        const response = await parseUpload(signal);
        showPreview(response);
        if (glossaryStore.size === 0 && response.warningDetails.length === 0) return replaceGlossary();
      } catch (error) {
        if (!(error instanceof PageError)) throw error;
        if (error.code === "wrong_encoding") {
          getElement("encoding-choice").hidden = false;
          encodingSelect.value = LIKELY_ENCODING;
          await previewUpload(signal).catch(showDialogError);
          signal.throwIfAborted();
        } else if (error.reason === "GLOSSARY_COLUMNS") showDialogError(error);
        else throw error;
      }
      showStatus(undefined);
      showDialog();
    },
    (error) => {
      dialog.close();
      showError(error, file.name);
    },
  );
}

async function parseUpload(signal: AbortSignal): Promise<Preview> {
  const query = new URLSearchParams({ name: upload!.name, encoding: encodingSelect.value });
  for (const [name, { value }] of Object.entries(columnSelects)) if (value) query.set(name, value);
  const sendUpload = (): Promise<Preview> => fetchJson(`glossary?${query}`, upload!.bytes, signal);
  try {
    return await sendUpload();
  } catch (error) {
    if (!(error instanceof PageError) || error.reason !== "GLOSSARY_NO_DEFINITIONS") throw error;
    // The user can define a word list in the editor. The warning forces a preview, since any text could be read as one.
    query.set("allowMissingDefinitions", "true");
    const { entries, warningDetails } = await sendUpload();
    return { entries, warningDetails: [{ reason: error.reason, details: {} }, ...warningDetails] };
  }
}

async function previewUpload(signal: AbortSignal): Promise<void> {
  getElement("preview").ariaBusy = "true";
  setImportEnabled(false);
  showPreview(await parseUpload(signal));
}

function showDialog(): void {
  const isListEmpty = glossaryStore.size === 0;
  getElement("import-title").textContent = upload!.name;
  getElement("import-merge").hidden = isListEmpty;
  getElement("import-replace").textContent = isListEmpty
    ? messages.labels.open
    : messages.replaceList(glossaryStore.size);
  if (!dialog.open) dialog.showModal();
}

function showPreview({ entries, warningDetails }: Preview, errorText = ""): void {
  parsedEntries = entries;
  setImportEnabled(entries.length > 0);
  getElement("import-error").textContent = errorText;
  Object.assign(getElement("preview"), { hidden: entries.length === 0, ariaBusy: "false" });
  getElement("preview-title").textContent = messages.previewTitle(entries.length);
  getElement("preview-entries").replaceChildren(
    ...entries
      .slice(0, PREVIEW_ENTRY_COUNT)
      .flatMap(({ word, aliases = [], definitions }) => [
        createElement("dt", {}, word, " ", createElement("small", {}, aliases.join("、"))),
        createElement("dd", {}, definitions.join(" / ")),
      ]),
  );
  getElement("import-warnings").replaceChildren(
    ...warningDetails.map(({ reason, details }) =>
      createElement(
        "li",
        {},
        messages.formatWarning(messages.warnings[reason] ?? messages.otherWarning, details),
      ),
    ),
  );
}

function showDialogError(error: unknown): void {
  const { labels } = error instanceof PageError ? error.details : {};
  if (Array.isArray(labels) && getElement("column-choice").hidden) showColumnChoice(labels);
  showPreview({ entries: [], warningDetails: [] }, describeError(error));
}

function showColumnChoice(labels: readonly string[]): void {
  getElement("column-choice").hidden = labels.length === 0;
  for (const select of Object.values(columnSelects)) {
    select.replaceChildren(
      new Option(messages.labels.chooseColumn, ""),
      ...labels.map((label) => new Option(label, label)),
    );
  }
}

function setImportEnabled(isEnabled: boolean): void {
  for (const id of ["import-replace", "import-merge"])
    getElement<HTMLButtonElement>(id).disabled = !isEnabled;
}

function replaceGlossary(): void {
  const { name } = upload!;
  const terms = parsedEntries.map((entry) => glossaryStore.createTerm(entry));
  const removedIds = glossaryStore.listTerms().map(({ id }) => id);
  const getText = (): string => messages.openedFile(name, terms.length);
  if (dialog.open) dialog.close();
  if (removedIds.length > 0) return commitWithUndo({ removedIds, terms, fileName: name }, getText);
  glossaryStore.commitChange({ terms, fileName: name });
  showStatus({ getText });
}

/** A word that the list already has keeps its texts, and gains those of the file. */
function mergeIntoGlossary(): void {
  const termsByWord = new Map(glossaryStore.listTerms().map((term) => [term.entry.word, term]));
  const terms = parsedEntries.map((entry): Term => {
    const existing = termsByWord.get(entry.word);
    if (!existing) return glossaryStore.createTerm(entry);
    const merged = { ...existing.entry };
    for (const field of ["definitions", "examples", "aliases"] as const) {
      if (entry[field]) merged[field] = [...new Set([...(merged[field] ?? []), ...entry[field]])];
    }
    return { id: existing.id, entry: merged };
  });
  const addedCount = parsedEntries.filter(({ word }) => !termsByWord.has(word)).length;
  dialog.close();
  commitWithUndo({ terms, fileName: glossaryStore.fileName || upload!.name }, () =>
    messages.mergedFile(addedCount, terms.length - addedCount),
  );
}
