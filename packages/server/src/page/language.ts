import { getElement } from "./dom.ts";
import { ENGLISH_MESSAGES } from "./messages-en.ts";
import { CHINESE_MESSAGES } from "./messages-zh.ts";
import { readStoredValue, writeStoredValue } from "./web-storage.ts";

const renderers: (() => void)[] = [];
const requestedLanguage = new URL(location.href).searchParams.get("lang");
let isChinese = (
  requestedLanguage ??
  readStoredValue<string>("localStorage", "language") ??
  navigator.language
).startsWith("zh");

/** The messages of the current language. */
export let messages = isChinese ? CHINESE_MESSAGES : ENGLISH_MESSAGES;

/** Calls `render` now and after each change of language. */
export function registerRenderer(render: () => void): void {
  renderers.push(render);
  render();
}

/** Fills the elements under `root` that name a label in `data-text`, `data-label` or `data-placeholder`. */
export function translateElements(root: ParentNode): void {
  const labels: Record<string, string> = messages.labels;
  for (const element of root.querySelectorAll<HTMLElement>("[data-text], [data-label], [data-placeholder]")) {
    const { text, label, placeholder } = element.dataset;
    if (text) element.textContent = labels[text];
    if (label) element.ariaLabel = labels[label];
    if (placeholder) element.setAttribute("placeholder", labels[placeholder]);
  }
}

export function initLanguageSwitch(): void {
  const button = getElement("language");
  if (requestedLanguage) saveLanguage();
  button.addEventListener("click", () => {
    isChinese = !isChinese;
    messages = isChinese ? CHINESE_MESSAGES : ENGLISH_MESSAGES;
    saveLanguage();
    for (const render of renderers) render();
  });
  registerRenderer(() => {
    document.documentElement.lang = isChinese ? "zh-Hans" : "en";
    Object.assign(
      button,
      isChinese ? { lang: "en", textContent: "English" } : { lang: "zh", textContent: "中文" },
    );
    translateElements(document);
  });
}

/** Removes `?lang` from the URL if storage works, or Back and Reload would restore an earlier choice. */
function saveLanguage(): void {
  const language = isChinese ? "zh" : "en";
  const url = new URL(location.href);
  url.search = writeStoredValue("localStorage", "language", language) ? "" : `lang=${language}`;
  history.replaceState(history.state, "", url);
}
