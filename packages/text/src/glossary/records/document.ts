import type { Table } from "./table.ts";

/** A Markdown or HTML block. In `text`, `**` encloses bold type, backticks enclose code, and LF is a line break. */
export interface Block {
  /** `term` and `description` are the parts of a definition list. */
  kind: "heading" | "paragraph" | "term" | "description" | "table";
  line: number;
  text: string;
  /** The level of a heading, or the list nesting level of any other block. */
  depth: number;
  table?: Table;
}

export interface MarkupDocument {
  blocks: Block[];
  frontMatter?: Record<string, unknown>;
}
