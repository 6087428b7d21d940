import { describeError } from "./describe-error.ts";
import { getElement } from "./dom.ts";
import { glossaryStore } from "./glossary-store.ts";
import { messages, registerRenderer } from "./language.ts";

interface Status {
  /** A function, so that the text follows a change of language. */
  getText(): string;
  state?: "working" | "warning" | "error";
  onUndo?(): void;
}

/** A plain confirmation is removed after this time. A status with `onUndo` or `state` stays. */
const CONFIRMATION_TIMEOUT_MS = 8000;

const bar = getElement("status-bar");
const undoButton = getElement("undo");
let currentStatus: Status | undefined;
let timerId: number | undefined;

/** The bar has a fixed position, so it is visible anywhere in a long list and never shifts the layout. */
export function initStatusBar(): void {
  undoButton.addEventListener("click", () => {
    const { onUndo } = currentStatus!;
    showStatus(undefined);
    onUndo!();
  });
  getElement("status-dismiss").addEventListener("click", () => showStatus(undefined));
  // Undoing a change after a later edit would discard that edit.
  glossaryStore.subscribe(() => currentStatus?.onUndo && showStatus(undefined));
  registerRenderer(renderStatus);
}

export function showStatus(status: Status | undefined): void {
  currentStatus = status;
  clearTimeout(timerId);
  if (status && !status.state && !status.onUndo) {
    timerId = window.setTimeout(() => showStatus(undefined), CONFIRMATION_TIMEOUT_MS);
  }
  renderStatus();
}

/** `subject` is the file or the term that the error concerns. */
export function showError(error: unknown, subject?: string): void {
  const getText = (): string => (subject ? messages.formatSubject(subject) : "") + describeError(error);
  showStatus({ getText, state: "error" });
}

function renderStatus(): void {
  const { getText, state = "", onUndo } = currentStatus ?? {};
  bar.className = currentStatus ? `visible ${state}` : "";
  getElement("status-text").textContent = getText?.() ?? "";
  undoButton.hidden = !onUndo;
  getElement("status-dismiss").hidden = !currentStatus;
}
