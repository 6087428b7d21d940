import { loadModule } from "../../load-module.ts";
import type { Block } from "../records/document.ts";
import { HtmlTableBuilder } from "./html-table.ts";

type Attributes = Record<string, string | undefined>;

const IGNORED_ELEMENT =
  /^(?:head|title|script|style|template|noscript|nav|footer|aside|button|select|svg|pre|rt|rp|caption|figcaption)$/;
/** Permalinks, edit links, footnote marks, and the navigation and notes of documentation generators. */
const IGNORED_CLASS =
  /(?:^|\s)(?:headerlink|header-anchor|hash-link|anchor|mw-editsection|toc|navbox|infobox|sidebar|breadcrumbs?|footer|admonition|footnote-ref)(?:\s|$)/;
const BLOCK_ELEMENT =
  /^(?:h[1-6]|p|div|li|[uod]l|d[td]|details|summary|section|article|main|header|blockquote|table|hr|body)$/;
const INLINE_DELIMITERS: Record<string, string | undefined> = { b: "**", strong: "**", dfn: "**", code: "`" };

/** The state inside an open element. */
interface Scope {
  kind: Block["kind"];
  depth: number;
  isIgnored: boolean;
  isInMain: boolean;
  /** The delimiter to write when the element closes. */
  delimiter?: string;
  isFormatted?: boolean;
}

/** Parses HTML into a flat list of blocks, keeping only the main content. A `data-line` attribute sets the line number. */
export function parseHtmlBlocks(html: string): Block[] {
  const { Parser } = loadModule("htmlparser2") as typeof import("htmlparser2");
  const blocks: Block[] = [];
  const mainBlocks: Block[] = [];
  const scopes: Scope[] = [{ kind: "paragraph", depth: 0, isIgnored: false, isInMain: false }];
  const tables: HtmlTableBuilder[] = [];
  let text = "";
  let line = 1;
  let lineOffset = 0;
  let hasLineAttributes = false;

  function takeText(): string {
    const normalized = text
      .replace(/[^\S\n\u3000]+/g, " ")
      .replace(/ ?\n\s*/g, "\n")
      .replaceAll("****", "")
      .replace(/\*\* ?(.+?)( ?)\*\*/g, "**$1**$2")
      .trim();
    text = "";
    return normalized;
  }
  function addBlock(block: Block): void {
    blocks.push(block);
    if (scopes.at(-1)!.isInMain) mainBlocks.push(block);
  }
  function endBlock(): void {
    if (tables.length > 0) {
      text += "\n";
      return;
    }
    const { kind, depth } = scopes.at(-1)!;
    const blockText = takeText();
    if (/[^*\s]/.test(blockText)) addBlock({ kind, line, text: blockText, depth });
  }
  function updateLine(attributes: Attributes): void {
    hasLineAttributes ||= attributes["data-line"] !== undefined;
    line = Number(attributes["data-line"]) || line;
    for (; !hasLineAttributes && lineOffset < parser.startIndex; lineOffset++)
      if (html[lineOffset] === "\n") line++;
  }

  const parser = new Parser({
    onopentag(name, attributes) {
      const parent = scopes.at(-1)!;
      const scope = createScope(name, attributes, parent);
      if (!scope.isIgnored) {
        if (BLOCK_ELEMENT.test(name)) endBlock();
        if (BLOCK_ELEMENT.test(name) || name === "tr") updateLine(attributes);
        if (name === "table") tables.push(new HtmlTableBuilder());
        if (name === "tr") tables.at(-1)?.startRow(line);
        if (name === "td" || name === "th") tables.at(-1)?.startCell(name === "th", attributes);
        text += name === "br" ? "\n" : (scope.delimiter ?? "");
      }
      scopes.push(scope);
    },
    ontext(content) {
      if (!scopes.at(-1)!.isIgnored) text += content.replace(/\n/g, " ");
    },
    onclosetag(name) {
      const scope = scopes.at(-1)!;
      if (!scope.isIgnored) {
        text += scope.delimiter ?? "";
        if (name === "td" || name === "th") tables.at(-1)?.endCell(takeText());
        const table = name === "table" ? tables.pop()!.build() : undefined;
        if (table?.rows.length)
          addBlock({ kind: "table", line: table.rows[0].line, text: "", depth: 0, table });
        if (BLOCK_ELEMENT.test(name)) endBlock();
      }
      if (scopes.length > 1) scopes.pop();
    },
  });
  parser.end(html);
  endBlock();
  return mainBlocks.length > 0 ? mainBlocks : blocks;
}

function createScope(name: string, attributes: Attributes, parent: Scope): Scope {
  const { class: className = "", role = "", hidden } = attributes;
  const scope: Scope = {
    kind: parent.kind,
    depth: parent.depth,
    isIgnored:
      parent.isIgnored ||
      IGNORED_ELEMENT.test(name) ||
      (IGNORED_CLASS.test(className) && !/^(?:h[1-6]|html|body)$/.test(name)) ||
      (name === "sup" && className.includes("reference")) ||
      role === "navigation" ||
      hidden !== undefined,
    isInMain: parent.isInMain || name === "main" || role === "main",
    isFormatted: parent.isFormatted,
  };
  if (/^h[1-6]$/.test(name) && parent.kind !== "term")
    return { ...scope, kind: "heading", depth: Number(name[1]) };
  if (name === "li") return { ...scope, depth: parent.depth + 1 };
  if (name === "dt" || name === "summary") return { ...scope, kind: "term" };
  if (name === "dd" || name === "details") return { ...scope, kind: "description" };
  const delimiter = Object.hasOwn(INLINE_DELIMITERS, name) ? INLINE_DELIMITERS[name] : undefined;
  if (delimiter === "**" && parent.isFormatted) return scope;
  return delimiter ? { ...scope, delimiter, isFormatted: true } : scope;
}
