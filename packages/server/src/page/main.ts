import type { HealthAnswer } from "../schemas.ts";
import { getElement } from "./dom.ts";
import { glossaryStore } from "./glossary-store.ts";
import { initGlossaryView } from "./glossary-view.ts";
import { initLanguageSwitch, messages, registerRenderer } from "./language.ts";
import { initNavigation } from "./navigation.ts";
import { initStatusBar } from "./status-bar.ts";
import { initWordView } from "./word-view.ts";

initLanguageSwitch();
initStatusBar();
await glossaryStore.load();
initGlossaryView();
// After the list has its rows, so that the scroll offset can be restored.
initNavigation();
initWordView();

const { table }: HealthAnswer = await (await fetch("api/health")).json();
registerRenderer(
  () => (getElement("table-size").textContent = messages.tableSize(table.words, table.dimension)),
);
