import { getElement } from "./dom.ts";
import { readStoredValue, writeStoredValue } from "./web-storage.ts";

const VIEW_NAMES = ["word", "glossary"] as const;
type ViewName = (typeof VIEW_NAMES)[number];

const scrollOffsets = readStoredValue<Record<ViewName, number>>("sessionStorage", "scroll") ?? {
  word: 0,
  glossary: 0,
};
const focusedElements: Partial<Record<ViewName, HTMLElement>> = {};
let currentView: ViewName | undefined;

/** Shows the view that the URL's fragment names. Each view keeps its scroll offset and keyboard focus. */
export function initNavigation(): void {
  history.scrollRestoration = "manual";
  addEventListener("popstate", showCurrentView);
  addEventListener("pagehide", saveViewState);
  showCurrentView();
}

/** Adds a history entry, unless the view is already shown and there is no `state`. */
export function navigateToView(name: ViewName, state?: unknown): void {
  if (name !== currentView || state) history.pushState(state, "", `#${name}`);
  showCurrentView();
}

function saveViewState(): void {
  if (!currentView) return;
  scrollOffsets[currentView] = scrollY;
  writeStoredValue("sessionStorage", "scroll", scrollOffsets);
  focusedElements[currentView] =
    getElement(`${currentView}-view`).querySelector<HTMLElement>(":focus") ?? undefined;
}

function showCurrentView(): void {
  const nextView = location.hash === "#glossary" ? "glossary" : "word";
  if (nextView === currentView) return;
  saveViewState();
  currentView = nextView;
  for (const name of VIEW_NAMES) {
    getElement(`${name}-view`).hidden = name !== nextView;
    document.querySelector(`nav [href="#${name}"]`)!.ariaCurrent = String(name === nextView);
  }
  scrollTo(0, scrollOffsets[nextView]);
  focusedElements[nextView]?.focus({ preventScroll: true });
}
