export {
  checkDistinctOutput,
  checkNotTable,
  checkUndefinedGlossary,
  type FileRoles,
} from "./check-output.ts";
export { prepareConversion } from "./convert-table.ts";
export { readOriginalRowFilter } from "./original-rows.ts";
export {
  TableOutput,
  type OutputFile,
  type RecordedTable,
  type TableOutputOptions,
  type WriteOutputOptions,
} from "./table-output.ts";
