import { getElement, listenForInput } from "./dom.ts";
import type { GlossaryChange, Term } from "./glossary-database.ts";
import { glossaryStore } from "./glossary-store.ts";
import { messages, registerRenderer } from "./language.ts";
import { showStatus } from "./status-bar.ts";
import { termResults } from "./term-results.ts";
import { TermRow } from "./term-row.ts";
import { readStoredValue, writeStoredValue } from "./web-storage.ts";

interface ListState {
  /**
   * The ids that matched the search, as last sorted. Edits do not change this order, so no row moves while it is edited.
   * A removed term's id stays, so that Undo restores its position.
   */
  orderedIds: number[];
  /** The ids that did not match the search. */
  hiddenIds: number[];
  pageIndex: number;
  order: string;
  searchText: string;
}

const PAGE_SIZE = 50;

const orderSelect = getElement<HTMLSelectElement>("order");
const searchInput = getElement<HTMLInputElement>("search");
const listElement = getElement("terms");
const rowsById = new Map<number, TermRow>();
let orderedIds: number[] = [];
let hiddenIds: number[] = [];
let pageIndex = 0;
/** Set while a new glossary waits for its first confidences. */
let isSortPending = false;

export function initTermList(): void {
  const saved = readStoredValue<ListState>("sessionStorage", "list");
  if (saved) {
    ({ orderedIds, hiddenIds, pageIndex } = saved);
    orderSelect.value = saved.order;
    searchInput.value = saved.searchText;
    insertNewTerms(glossaryStore.listTerms());
  } else resetList();
  addEventListener("pagehide", () => {
    const state: ListState = {
      orderedIds,
      hiddenIds,
      pageIndex,
      order: orderSelect.value,
      searchText: searchInput.value,
    };
    writeStoredValue("sessionStorage", "list", isSortPending ? null : state);
  });

  orderSelect.addEventListener("change", sortList);
  listenForInput(searchInput, sortList);
  getElement("sort").addEventListener("click", () => {
    sortList();
    orderSelect.focus();
  });
  getElement("previous-page").addEventListener("click", () => showPage(pageIndex - 1));
  getElement("next-page").addEventListener("click", () => showPage(pageIndex + 1));
  // Sorting would move the row that the user has started to edit.
  listElement.addEventListener("focusin", () => (isSortPending = false));

  glossaryStore.subscribe(handleChange);
  termResults.subscribe(() => {
    if (!isSortPending || termResults.isUpdating) return renderList();
    isSortPending = false;
    sortList();
  });
  registerRenderer(renderList);
}

/** Adds an empty term at the top of the current page, and focuses it. */
export function addTerm(): void {
  const term = glossaryStore.createTerm({ word: "", definitions: [] });
  glossaryStore.commitChange({ terms: [term] });
  rowsById.get(term.id)!.focusField("word");
}

/** Commits `change`, and offers to undo it in the status bar. */
export function commitWithUndo(change: GlossaryChange, getText: () => string): void {
  const inverse = glossaryStore.commitChange(change);
  showStatus({
    getText,
    onUndo() {
      glossaryStore.commitChange(inverse);
      if (inverse.terms?.length === 1) rowsById.get(inverse.terms[0].id)?.focusRemoveButton();
    },
  });
}

/** A change that sets `fileName` opens or clears a glossary. Any other change is an edit. */
function handleChange({ terms = [], fileName }: GlossaryChange): void {
  if (fileName !== undefined) return resetList();
  insertNewTerms(terms);
  renderList();
}

function resetList(): void {
  searchInput.value = "";
  isSortPending = true;
  sortList();
}

function insertNewTerms(terms: readonly Term[]): void {
  const knownIds = new Set([...orderedIds, ...hiddenIds]);
  const newIds = terms.map(({ id }) => id).filter((id) => !knownIds.has(id));
  if (newIds.length === 0) return;
  const index = Math.max(orderedIds.indexOf(listExistingIds()[pageIndex * PAGE_SIZE]), 0);
  orderedIds = [...orderedIds.slice(0, index), ...newIds, ...orderedIds.slice(index)];
}

function sortList(): void {
  const terms = glossaryStore.listTerms();
  const searchText = searchInput.value.trim().toLowerCase();
  const matchesSearch = ({ entry: { word, aliases = [], definitions } }: Term): boolean =>
    [word, ...aliases, ...definitions].some((text) => text.toLowerCase().includes(searchText));
  // A term that the text names exactly comes before the terms that mention it.
  const isExactMatch = ({ entry }: Term): boolean =>
    searchText !== "" && entry.word.toLowerCase() === searchText;
  const matches = terms.filter(matchesSearch).sort((left, right) => compareIds(left.id, right.id));
  orderedIds = [...matches.filter(isExactMatch), ...matches.filter((term) => !isExactMatch(term))].map(
    ({ id }) => id,
  );
  hiddenIds = terms.filter((term) => !matchesSearch(term)).map(({ id }) => id);
  pageIndex = 0;
  renderList();
}

function compareIds(left: number, right: number): number {
  return (orderSelect.value === "confidence" && getSortKey(left) - getSortKey(right)) || left - right;
}

/** A term without a vector sorts first. */
function getSortKey(id: number): number {
  const result = termResults.getResult(id);
  return result?.vector ? (result.confidence ?? 0) : -1;
}

function listExistingIds(): number[] {
  return orderedIds.filter((id) => glossaryStore.getTerm(id));
}

function showPage(index: number): void {
  pageIndex = index;
  renderList();
  listElement.focus({ preventScroll: true });
  listElement.scrollIntoView();
}

function removeTerm(id: number): void {
  const { word } = glossaryStore.getTerm(id)!.entry;
  const ids = listExistingIds();
  const index = ids.indexOf(id);
  commitWithUndo({ removedIds: [id] }, () => messages.removedTerm(word));
  const adjacentRow = rowsById.get(ids[index + 1]) ?? rowsById.get(ids[index - 1]);
  if (adjacentRow) adjacentRow.focusRemoveButton();
  else getElement("undo").focus();
}

function renderList(): void {
  const ids = listExistingIds();
  const pageCount = Math.max(Math.ceil(ids.length / PAGE_SIZE), 1);
  pageIndex = Math.min(pageIndex, pageCount - 1);
  const start = pageIndex * PAGE_SIZE;
  const pageIds = ids.slice(start, start + PAGE_SIZE);
  renderRows(pageIds);

  getElement("no-matches").hidden = ids.length > 0;
  getElement("pages").hidden = pageCount === 1;
  getElement("page-range").textContent = messages.pageRange(start + 1, start + pageIds.length, ids.length);
  getElement<HTMLButtonElement>("previous-page").disabled = pageIndex === 0;
  getElement<HTMLButtonElement>("next-page").disabled = pageIndex === pageCount - 1;
  const isUnsorted = ids.some((id, index) => index > 0 && compareIds(ids[index - 1], id) > 0);
  getElement<HTMLButtonElement>("sort").disabled = !isUnsorted || searchInput.value.trim() !== "";
}

/** Adds and removes only the rows that differ. Moving an element would discard its focus. */
function renderRows(pageIds: number[]): void {
  let hasPageChanged = false;
  for (const [id, row] of rowsById) {
    if (pageIds.includes(id)) continue;
    row.element.remove();
    rowsById.delete(id);
  }
  const termsByWord = Map.groupBy(glossaryStore.listNamedTerms(), ({ entry }) => entry.word);
  for (const [index, id] of pageIds.entries()) {
    const term = glossaryStore.getTerm(id)!;
    if (!rowsById.has(id)) {
      rowsById.set(id, new TermRow(term, () => removeTerm(id)));
      hasPageChanged = true;
    }
    const row = rowsById.get(id)!;
    const occupant = listElement.children[index] ?? null;
    if (occupant !== row.element) listElement.insertBefore(row.element, occupant);
    row.render((termsByWord.get(term.entry.word)?.length ?? 0) > 1);
  }
  if (hasPageChanged) termResults.setDisplayedIds(pageIds);
}
