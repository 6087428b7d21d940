import { MAX_COLUMNS } from "../limits.ts";
import type { Row, Table } from "../records/table.ts";
import { hasText } from "../text-patterns.ts";

/** Builds a table from the parser's events. A cell with `rowspan` is repeated in each of its rows. */
export class HtmlTableBuilder {
  readonly #rows: (Row & { isHeader: boolean; isDivider: boolean })[] = [];
  /** For each column, the cell that spans down from an earlier row. */
  readonly #rowSpans: { text: string; endRow: number }[] = [];
  #rowSpan = 1;
  #columnSpan = 1;

  startRow(line: number): void {
    this.#rows.push({ line, cells: [], isHeader: true, isDivider: false });
    this.#addSpanningCells();
  }

  startCell(isHeader: boolean, { rowspan, colspan }: Record<string, string | undefined>): void {
    if (this.#rows.length === 0) this.startRow(1);
    this.#rows.at(-1)!.isHeader &&= isHeader;
    this.#rowSpan = Number(rowspan) || 1;
    this.#columnSpan = Number(colspan) || 1;
  }

  endCell(text: string): void {
    const row = this.#rows.at(-1)!;
    row.isDivider = row.cells.length === 0 && this.#columnSpan > 1;
    for (let offset = 0; offset < this.#columnSpan && row.cells.length < MAX_COLUMNS; offset++) {
      const cell = offset === 0 ? text : "";
      this.#rowSpans[row.cells.length] = { text: cell, endRow: this.#rows.length + this.#rowSpan };
      row.cells.push(cell);
    }
    this.#addSpanningCells();
  }

  /** Omits empty rows, and rows that consist of one spanning cell, which are titles. */
  build(): Table {
    const rows = this.#rows.filter(({ cells, isDivider }) => !isDivider && cells.some(hasText));
    return { rows, hasHeaderRow: rows[0]?.isHeader };
  }

  #addSpanningCells(): void {
    const { cells } = this.#rows.at(-1)!;
    while (this.#rowSpans[cells.length]?.endRow > this.#rows.length)
      cells.push(this.#rowSpans[cells.length].text);
  }
}
