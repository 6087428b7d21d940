import type { Evidence, SimilarAnswer } from "../schemas.ts";
import { fetchJson } from "./api-client.ts";
import { createConfidenceGauge } from "./confidence.ts";
import { describeError } from "./describe-error.ts";
import {
  createBar,
  createElement,
  createNumberLabel,
  createWordButton,
  getElement,
  listenForInput,
  splitLines,
} from "./dom.ts";
import { drawMap } from "./draw-map.ts";
import type { Term } from "./glossary-database.ts";
import { glossaryStore, trimWord } from "./glossary-store.ts";
import { messages, registerRenderer } from "./language.ts";
import { LatestTask } from "./latest-task.ts";
import { navigateToView } from "./navigation.ts";
import { showStatus } from "./status-bar.ts";
import { termResults } from "./term-results.ts";
import { readStoredValue, writeStoredValue } from "./web-storage.ts";

/** The state of one history entry. */
interface WordQuery {
  word: string;
  definitions: string[];
  infer?: boolean;
}

const NEIGHBOUR_COUNT = 15;
const EVIDENCE_COUNT = 10;
const EXAMPLE_DEFINITIONS = {
  司美格鲁肽: "一种治疗糖尿病的注射药物，能降低血糖，也用于减轻体重。",
  螺蛳粉: "广西柳州的风味小吃，米粉配以酸笋、花生和辣汤。",
  網約車: "通過手機軟件預約的出租汽車，由司機上門接送乘客。",
};

const wordInput = getElement<HTMLInputElement>("word-input");
const definitionsInput = getElement<HTMLTextAreaElement>("definitions");
const mapElement = getElement<SVGSVGElement>("map");
const queryTask = new LatestTask();
let currentQuery: WordQuery | undefined;
let result: { query: WordQuery; response: SimilarAnswer } | undefined;
let queryError: unknown;

export function initWordView(): void {
  getElement("word-form").addEventListener("submit", (event) => {
    event.preventDefault();
    const query = readForm();
    if (query.word) exploreWord(query);
    else wordInput.focus();
  });
  getElement("examples").append(
    ...Object.entries(EXAMPLE_DEFINITIONS).map(([word, definition]) =>
      createWordButton(word, () => exploreWord({ word, definitions: [definition] })),
    ),
  );
  getElement("save-term").addEventListener("click", saveToGlossary);
  for (const input of [wordInput, definitionsInput]) listenForInput(input, handleFormChange);
  addEventListener("popstate", ({ state }) => {
    if (!state) return;
    // Returning from the glossary to the same query keeps text that was typed but not submitted.
    if (JSON.stringify(state) !== JSON.stringify(currentQuery)) fillForm(state);
    runQuery(state);
  });
  new ResizeObserver(renderMap).observe(mapElement);
  glossaryStore.subscribe(renderGlossaryState);
  registerRenderer(renderResult);

  [wordInput.value, definitionsInput.value] = readStoredValue<string[]>("sessionStorage", "draft") ?? [
    "",
    "",
  ];
  if (history.state) runQuery(history.state);
}

/** Shows a word in a new history entry, so that Back returns to the previous word or to the glossary. */
export function exploreWord(query: WordQuery): void {
  navigateToView("word", query);
  fillForm(query);
  runQuery(query);
}

function lookUpWord(word: string): void {
  exploreWord({ word, definitions: [] });
}

function readForm(): WordQuery {
  return { word: trimWord(wordInput.value), definitions: splitLines(definitionsInput.value) };
}

function fillForm({ word, definitions }: WordQuery): void {
  wordInput.value = word;
  definitionsInput.value = definitions.join("\n");
  handleFormChange();
}

function handleFormChange(): void {
  writeStoredValue("sessionStorage", "draft", [wordInput.value, definitionsInput.value]);
  renderGlossaryState();
}

function runQuery(query: WordQuery): void {
  currentQuery = query;
  getElement("word-result").ariaBusy = "true";
  void queryTask.run(
    async (signal) => {
      const request = { ...addGlossaryContext(query), k: NEIGHBOUR_COUNT, explain: true, map: true };
      result = { query, response: await fetchJson<SimilarAnswer>("similar", request, signal) };
      queryError = undefined;
      renderResult();
      // The activated button may have been replaced, and on a phone the result is below the form.
      getElement("result-word").focus({ preventScroll: true });
      getElement("summary").scrollIntoView({ block: "nearest" });
    },
    (error) => {
      result = undefined;
      queryError = error;
      renderResult();
      getElement("word-error").scrollIntoView({ block: "nearest" });
    },
  );
}

/** A term of the glossary is embedded with its examples and aliases and with the other valid terms, as in the list. */
function addGlossaryContext(query: WordQuery): object {
  const term = query.infer || query.definitions.length > 0 ? glossaryStore.findTerm(query.word) : undefined;
  if (!term) return query;
  const isOtherValidTerm = ({ id, entry }: Term): boolean =>
    entry.word !== query.word && !termResults.getResult(id)?.error;
  const glossary = glossaryStore
    .listNamedTerms()
    .filter(isOtherValidTerm)
    .map(({ entry }) => entry);
  return { ...term.entry, ...query, glossary };
}

function saveToGlossary(): void {
  const { word, definitions } = readForm();
  const term = glossaryStore.findTerm(word) ?? glossaryStore.createTerm({ word, definitions });
  const inverse = glossaryStore.commitChange({
    terms: [{ id: term.id, entry: { ...term.entry, definitions } }],
  });
  showStatus({ getText: () => messages.savedTerm(word), onUndo: () => glossaryStore.commitChange(inverse) });
  getElement("result-word").focus({ preventScroll: true });
}

function renderResult(): void {
  getElement("word-error").textContent = queryError ? describeError(queryError) : "";
  Object.assign(getElement("word-result"), { hidden: !result, ariaBusy: "false" });
  if (!result) return;
  const { word, source, neighbours, confidence, evidence = [] } = result.response;
  getElement("result-word").textContent = word;
  getElement("result-source").textContent = messages.sources[source];

  getElement("confidence").hidden = confidence === undefined;
  if (confidence !== undefined) {
    getElement("confidence").replaceChildren(
      createConfidenceGauge(confidence, messages.confidenceLevel),
      createElement("p", { className: "hint" }, messages.confidenceHint((10 * confidence).toFixed(1))),
    );
  }
  getElement("neighbours").replaceChildren(
    ...neighbours.map((neighbour) =>
      createElement(
        "li",
        {},
        createWordButton(neighbour.word, () => lookUpWord(neighbour.word)),
        createBar(neighbour.similarity),
        createNumberLabel(neighbour.similarity.toFixed(2)),
      ),
    ),
  );
  const maxWeight = Math.max(...evidence.map(({ weight }) => Math.abs(weight)));
  getElement("evidence-card").hidden = evidence.length === 0;
  getElement("evidence").replaceChildren(
    ...evidence.slice(0, EVIDENCE_COUNT).map((item) => createEvidenceRow(item, maxWeight)),
  );
  renderGlossaryState();
  renderMap();
}

/** Says whether the glossary has the definitions in the form, and offers to save them if it does not. */
function renderGlossaryState(): void {
  if (!result) return;
  const { word, definitions } = readForm();
  const entry = glossaryStore.findTerm(word)?.entry;
  const isSaved = entry && splitLines(entry.definitions.join("\n")).join("\n") === definitions.join("\n");
  const { labels } = messages;
  getElement("glossary-state").hidden = definitions.length === 0 || word !== result.query.word;
  getElement("glossary-state-text").textContent = isSaved
    ? labels.inGlossary
    : entry
      ? labels.differsFromGlossary
      : "";
  Object.assign(getElement("save-term"), {
    hidden: isSaved,
    textContent: entry ? labels.saveToGlossary : labels.addToGlossary,
  });
}

function renderMap(): void {
  drawMap(mapElement, result?.response.map ?? [], lookUpWord);
}

function createEvidenceRow({ kind, text, weight }: Evidence, maxWeight: number): HTMLElement {
  const pattern = { first: `${text}…`, last: `…${text}`, anywhere: `…${text}…`, containing: `…${text}…` }[
    kind
  ];
  return createElement(
    "li",
    { className: weight < 0 ? "negative" : "" },
    createElement(
      "span",
      {},
      createElement("span", { lang: "zh" }, pattern ?? text),
      " ",
      createElement("small", {}, messages.evidenceKinds[kind] ?? kind),
    ),
    createBar(Math.abs(weight) / maxWeight),
    createNumberLabel(`${weight < 0 ? "−" : "+"}${Math.abs(100 * weight).toFixed(0)}%`),
  );
}
