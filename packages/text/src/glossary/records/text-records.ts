import type { GlossaryRecord, ParseContext } from "../record.ts";
import { isProse } from "../text-patterns.ts";
import type { TextLine } from "./classify-lines.ts";
import { readLineRecords } from "./line-records.ts";
import { chooseSeparator, splitLine } from "./split-line.ts";
import { readTableRecords } from "./table-records.ts";
import { isContentLine } from "./table.ts";

/** Maps plain lines to records: entries such as `词：释义`, or else a word list. */
export function readTextRecords(allLines: TextLine[], context: ParseContext): Iterable<GlossaryRecord> {
  const lines = allLines.filter(({ text }) => isContentLine(text));
  const separator = chooseSeparator(lines.map(({ text }) => text));
  const definitionCount = lines.filter(({ text }) => isProse(text) || splitLine(text, separator)).length;
  if (definitionCount > lines.length / 10) return readLineRecords(lines, context);
  return readTableRecords(
    { rows: lines.map(({ number, text }) => ({ line: number, cells: [text] })) },
    context,
  );
}
