import { isAscii, isUtf8 } from "node:buffer";
import { TextDecoder } from "node:util";
import { quoteText, XinciError } from "@xinci/io";
import { WarningCounter } from "../warning-counter.ts";

const REPLACEMENT_CHARACTER = "\ufffd";
const FIRST_THREE_BYTE_LEAD = 0xe0;
/** Invalid text is isolated damage, not another encoding, up to one per this many valid Chinese texts, or per this many rows. */
const CHINESE_TEXTS_PER_INVALID = 20;
const ROWS_PER_INVALID = 1000;
/** Reading stops early once the invalid texts exceed their allowance by this many. */
const MAX_EXCESS_INVALID = 100;

/** Where the bytes being decoded are in the file. `line` is undefined in a binary format. */
export interface TextPosition {
  row: number;
  line?: number;
}

/** Decodes a table's text. Isolated invalid bytes become U+FFFD; a table in another encoding is an error. */
export class WordDecoder {
  readonly encoding: string;
  readonly damagedWords = new WarningCounter();
  readonly #decoder: TextDecoder;
  #isEncodingChecked: boolean;
  #chineseTextCount = 0;
  #invalidTextCount = 0;
  #firstInvalid: TextPosition | undefined;

  constructor(label = "utf-8") {
    try {
      this.#decoder = new TextDecoder(label, { fatal: true, ignoreBOM: true });
    } catch (cause) {
      throw new XinciError(
        "TABLE_ENCODING_UNKNOWN",
        `${quoteText(label)} is not a known encoding. Use a name such as utf-8, gbk or big5.`,
        { details: { encoding: label }, cause },
      );
    }
    this.encoding = this.#decoder.encoding;
    this.#isEncodingChecked = this.encoding === "utf-8";
  }

  decodeRange(source: Buffer, start: number, end: number, position: TextPosition): string {
    // Buffer's lenient decoder is faster, and marks every invalid sequence.
    if (this.encoding === "utf-8") {
      const text = source.toString("utf8", start, end);
      if (!text.includes(REPLACEMENT_CHARACTER)) {
        if (end - start > 2 * text.length || /[\u3400-\u9fff]/.test(text)) this.#chineseTextCount++;
        return text;
      }
    }
    const bytes = source.subarray(start, end);
    this.#checkNotUtf8(bytes);
    try {
      return this.#decoder.decode(bytes);
    } catch {
      return this.#decodeDamaged(bytes, position);
    }
  }

  /** Throws if the first `rowCount` rows had too much invalid text for the encoding to be right. */
  checkEncoding(rowCount: number): void {
    if (this.#invalidTextCount <= this.#getAllowance(rowCount)) return;
    const { row, line } = this.#firstInvalid!;
    throw new XinciError(
      "TABLE_ENCODING",
      `${line ? `line ${line}` : `row ${row}`}: the text is not valid ${this.encoding.toUpperCase()}, so the table has another encoding.`,
      { details: { row, line, encoding: this.encoding } },
    );
  }

  /** True once more rows cannot plausibly change the result of `checkEncoding`. */
  isEncodingRejected(rowCount: number): boolean {
    return this.#invalidTextCount > this.#getAllowance(rowCount) + MAX_EXCESS_INVALID;
  }

  #getAllowance(rowCount: number): number {
    return Math.max(
      Math.ceil(this.#chineseTextCount / CHINESE_TEXTS_PER_INVALID),
      Math.floor(rowCount / ROWS_PER_INVALID),
    );
  }

  #decodeDamaged(bytes: Uint8Array, { row, line }: TextPosition): string {
    const text = new TextDecoder(this.encoding, { ignoreBOM: true }).decode(bytes);
    // word2vec truncates a long word at a byte count, which does not indicate a wrong encoding.
    const isTruncated = text.length > 1 && text.indexOf(REPLACEMENT_CHARACTER) === text.length - 1;
    if (!isTruncated) {
      this.#invalidTextCount++;
      this.#firstInvalid ??= { row, line };
    }
    this.damagedWords.add(`row ${row} ${quoteText(text)}`);
    return text;
  }

  /** UTF-8 often decodes as GBK or Big5 without an error, into wrong characters. The first non-ASCII text reveals it. */
  #checkNotUtf8(bytes: Uint8Array): void {
    if (this.#isEncodingChecked || isAscii(bytes)) return;
    // A two-byte GBK character is sometimes valid UTF-8; a valid three-byte sequence almost never occurs by chance.
    const isValidUtf8 = isUtf8(bytes);
    if (isValidUtf8 && bytes.some((byte) => byte >= FIRST_THREE_BYTE_LEAD)) {
      throw new XinciError("TABLE_ENCODING", `the text is UTF-8, not ${this.encoding.toUpperCase()}.`, {
        details: { encoding: this.encoding, detectedEncoding: "utf-8" },
      });
    }
    this.#isEncodingChecked = !isValidUtf8;
  }
}
