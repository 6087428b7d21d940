/** A string becomes a text node, so text from a user or a table is never parsed as markup. */
type Child = Node | string;

export function getElement<Type extends Element = HTMLElement>(id: string): Type {
  return document.querySelector<Type>(`#${id}`)!;
}

export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function createSvgElement<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string | number>,
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** `fraction` is the filled length, from 0 to 1. */
export function createBar(fraction: number): HTMLElement {
  const element = createElement("span", { className: "bar" });
  element.style.setProperty("--fill", `${100 * fraction}%`);
  return element;
}

export function createNumberLabel(text: string): HTMLElement {
  return createElement("span", { className: "number" }, text);
}

export function createWordButton(word: string, onclick: () => void): HTMLElement {
  return createElement("button", { type: "button", className: "word", lang: "zh", onclick }, word);
}

/** Calls `onInput` after each edit, except while an input method is composing text. */
export function listenForInput(field: HTMLElement, onInput: () => void): void {
  field.addEventListener("input", (event) => (event as InputEvent).isComposing || onInput());
  // Browsers differ on whether a last "input" event follows the composition.
  field.addEventListener("compositionend", onInput);
}

/** Returns the trimmed, non-empty lines. */
export function splitLines(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}
