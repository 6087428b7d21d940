import { XinciError } from "@xinci/io";

/** In UTF-16 code units. A record is parsed in memory, so it cannot be split like a line of text. */
const MAX_RECORD_LENGTH = 2 ** 25;

const HAN_CHARACTER = /\p{sc=Han}/u;

/** Converts JSON Lines to text: each string value that has a Chinese character, at any depth, ends a line. */
export async function* extractJsonTexts(
  chunks: AsyncIterable<string> | Iterable<string>,
  maxLength = MAX_RECORD_LENGTH,
): AsyncIterable<string> {
  let pendingRecord = "";
  let line = 1;
  for await (const chunk of chunks) {
    const parts = chunk.split("\n");
    let text = "";
    for (const [index, part] of parts.entries()) {
      pendingRecord += part;
      if (pendingRecord.length > maxLength) {
        throw new XinciError(
          "CORPUS_RECORD_TOO_LONG",
          `line ${line} exceeds the limit of ${maxLength} characters. Write one document per line.`,
          { details: { line, limit: maxLength } },
        );
      }
      if (index === parts.length - 1) break;
      text += extractRecordText(pendingRecord, line++);
      pendingRecord = "";
    }
    yield text;
  }
  yield extractRecordText(pendingRecord, line);
}

function extractRecordText(record: string, line: number): string {
  // `trim` also removes the byte order mark that concatenated files leave at the start of a line.
  const json = record.trim();
  if (json === "") return "";
  let text = "";
  try {
    JSON.parse(json, (_, value: unknown) => {
      if (typeof value === "string" && HAN_CHARACTER.test(value)) text += `${value}\n`;
    });
  } catch (cause) {
    throw new XinciError(
      "CORPUS_INVALID_JSON",
      `line ${line} is not a complete JSON value. JSON Lines has one value per line: correct or remove the line.`,
      { details: { line }, cause },
    );
  }
  return text;
}
