import { encodedRowsBySource } from "./encoded-rows.ts";
import type { TableSource } from "./row-block.ts";

/**
 * A view of the rows of `table` followed by those of `addedRows`, whose words must be new. If `table` is the
 * `whole` of a binary file's excerpt, writing the result as .bin copies its rows without decoding them.
 */
export function appendRows(table: TableSource, addedRows: TableSource): TableSource {
  const { dimension } = table;
  if (addedRows.dimension !== dimension) {
    throw new RangeError(
      `The added rows have dimension ${addedRows.dimension}, but the table has dimension ${dimension}.`,
    );
  }
  const source: TableSource = {
    size: table.size + addedRows.size,
    dimension,
    async *blocks() {
      yield* table.blocks();
      yield* addedRows.blocks();
    },
  };
  const encodedRows = encodedRowsBySource.get(table);
  if (encodedRows) {
    const { readChunks, remainingRows } = encodedRows;
    encodedRowsBySource.set(source, {
      readChunks,
      remainingRows: remainingRows ? appendRows(remainingRows, addedRows) : addedRows,
    });
  }
  return source;
}
