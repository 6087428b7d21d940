import type { Entry } from "../schemas.ts";
import { createConfidenceGauge } from "./confidence.ts";
import { describeError } from "./describe-error.ts";
import { createElement, getElement, listenForInput, splitLines } from "./dom.ts";
import type { Term } from "./glossary-database.ts";
import { glossaryStore, trimWord } from "./glossary-store.ts";
import { messages, translateElements } from "./language.ts";
import { termResults } from "./term-results.ts";
import { exploreWord } from "./word-view.ts";

const FIELD_NAMES = ["word", "aliases", "definitions", "examples"] as const;
type FieldName = (typeof FIELD_NAMES)[number];

/** The editor of one term. Its elements are updated in place, which preserves focus, selection and composition. */
export class TermRow {
  readonly element: HTMLElement;
  readonly #id: number;
  /** The entry that the fields show. */
  #entry: Entry | undefined;

  constructor({ id, entry }: Term, onRemove: () => void) {
    this.#id = id;
    const template = getElement<HTMLTemplateElement>("term-template");
    this.element = document.importNode(template.content.firstElementChild as HTMLElement, true);
    translateElements(this.element);
    for (const name of FIELD_NAMES) listenForInput(this.#getField(name), () => this.#commitField(name));
    this.#getField("examples").parentElement!.hidden = !entry.examples?.length;
    this.#getField("word").addEventListener("keydown", (event) => {
      // Safari ends a composition before the keydown of its Enter, which then has the key code 229.
      if (event.key !== "Enter" || event.isComposing || event.keyCode === 229) return;
      event.preventDefault();
      this.focusField("definitions");
    });
    // The second click of a double-click lands on the next row, which has moved up.
    this.#getPart("remove").addEventListener("click", ({ detail }) => detail > 1 || onRemove());
    this.#getPart("explore").addEventListener("click", () => {
      const { word, definitions } = this.#entry!;
      exploreWord({ word, definitions, infer: true });
    });
  }

  focusField(name: FieldName): void {
    this.#getField(name).focus();
  }

  focusRemoveButton(): void {
    this.#getPart("remove").focus({ preventScroll: true });
  }

  render(isDuplicate: boolean): void {
    const { entry } = glossaryStore.getTerm(this.#id)!;
    if (entry !== this.#entry) {
      for (const name of FIELD_NAMES) this.#getField(name).value = [entry[name] ?? []].flat().join("\n");
      this.#entry = entry;
    }
    const result = entry.word ? termResults.getResult(this.#id) : undefined;
    const { vector, confidence, neighbours, error } = result ?? {};

    const isOutdated = result?.entry !== entry || vector !== neighbours?.vector;
    this.#getPart("result").ariaBusy = String(entry.word !== "" && isOutdated);
    this.#getPart("gauge").replaceChildren(
      result && !vector
        ? createElement("div", { className: "level none" }, messages.levels.none)
        : confidence === undefined
          ? ""
          : createConfidenceGauge(confidence),
    );
    this.#getPart("neighbours").textContent = neighbours?.words.join("、") ?? "";

    let note = "";
    if (error) note = describeError(error);
    else if (result && !vector) note = messages.errors.no_evidence;
    else if (isDuplicate) note = messages.duplicateTerm;
    else if (entry.word === "") note = messages.missingWord;
    this.#getPart("note").textContent = note;

    const exploreButton = this.#getPart<HTMLButtonElement>("explore");
    exploreButton.disabled = entry.word === "";
    exploreButton.ariaLabel = exploreButton.title = messages.exploreTerm(entry.word);
    const removeButton = this.#getPart("remove");
    removeButton.ariaLabel = removeButton.title = messages.removeTerm(entry.word);
  }

  #commitField(name: FieldName): void {
    const { value } = this.#getField(name);
    const parsed = name === "word" ? trimWord(value) : splitLines(value);
    if (JSON.stringify(parsed) === JSON.stringify(this.#entry![name] ?? [])) return;
    // Assigned first, so that `render` does not overwrite the text being typed with its trimmed form.
    this.#entry = { ...this.#entry!, [name]: parsed };
    glossaryStore.commitChange({ terms: [{ id: this.#id, entry: this.#entry }] });
  }

  #getField(name: FieldName): HTMLTextAreaElement {
    return this.element.querySelector(`[name="${name}"]`)!;
  }

  #getPart<Type extends HTMLElement = HTMLElement>(className: string): Type {
    return this.element.querySelector(`.${className}`)!;
  }
}
