import { getConfidenceLevel } from "./confidence.ts";
import { describeError } from "./describe-error.ts";
import { getElement } from "./dom.ts";
import { initDownloadForm } from "./download-form.ts";
import { glossaryStore } from "./glossary-store.ts";
import { importFile, initImportDialog } from "./import-dialog.ts";
import { messages, registerRenderer } from "./language.ts";
import { navigateToView } from "./navigation.ts";
import { addTerm, commitWithUndo, initTermList } from "./term-list.ts";
import { termResults } from "./term-results.ts";

export function initGlossaryView(): void {
  const fileInput = getElement<HTMLInputElement>("file");
  fileInput.addEventListener("change", () => {
    if (fileInput.files?.[0]) importFile(fileInput.files[0]);
    // Otherwise choosing the same file again, after correcting it, would fire no event.
    fileInput.value = "";
  });
  for (const id of ["drop-zone", "open-file"])
    getElement(id).addEventListener("click", () => fileInput.click());
  for (const id of ["start-list", "add-term"]) getElement(id).addEventListener("click", addTerm);
  getElement("clear-list").addEventListener("click", clearGlossary);
  getElement("retry").addEventListener("click", () => termResults.update());
  acceptDroppedFiles();
  initImportDialog();
  initDownloadForm();

  // The list subscribes afterwards, so it sees that an update has started.
  glossaryStore.subscribe(({ fileName }) => termResults.update(fileName === undefined));
  termResults.subscribe(renderSummary);
  termResults.update();
  initTermList();
  registerRenderer(renderSummary);
}

/** The whole window is the drop target, because a browser navigates to a file that is dropped outside one. */
function acceptDroppedFiles(): void {
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type !== "drop") return;
      navigateToView("glossary");
      importFile(event.dataTransfer.files[0]);
    });
  }
}

function clearGlossary(): void {
  const removedIds = glossaryStore.listTerms().map(({ id }) => id);
  commitWithUndo({ removedIds, fileName: "" }, () => messages.clearedList(removedIds.length));
  getElement("undo").focus();
}

function renderSummary(): void {
  const terms = glossaryStore.listNamedTerms();
  const results = terms.flatMap(({ id }) => termResults.getResult(id) ?? []);
  const skippedCount = results.filter(({ vector }) => !vector).length;
  const lowConfidenceCount = results.filter(
    ({ confidence }) => confidence !== undefined && getConfidenceLevel(confidence) === "guess",
  ).length;
  const { isUpdating, error } = termResults;

  getElement("glossary-empty").hidden = glossaryStore.size > 0;
  getElement("glossary-editor").hidden = glossaryStore.size === 0;
  getElement("file-name").textContent = glossaryStore.fileName || messages.labels.newGlossary;
  getElement("glossary-summary").textContent = messages.summary(
    terms.length,
    skippedCount,
    lowConfidenceCount,
  );
  getElement<HTMLButtonElement>("download").disabled = terms.length === 0;
  getElement("storage-error").hidden = glossaryStore.isPersistent;
  getElement("update-error").hidden = !error;
  getElement("update-error-text").textContent = error ? describeError(error) : "";
  const { updating, saved } = messages.labels;
  Object.assign(getElement("update-state"), {
    className: isUpdating ? "working" : "",
    textContent: isUpdating ? updating : glossaryStore.isPersistent ? saved : "",
  });
}
