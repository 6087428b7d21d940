import { quoteText, XinciError } from "@xinci/io";

/** A decoder that throws on invalid bytes. */
export function createDecoder(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch (cause) {
    throw new XinciError(
      "UNKNOWN_ENCODING",
      `Unknown encoding ${quoteText(encoding)}. Use a name such as utf-8, gb18030, big5 or utf-16le.`,
      { details: { encoding }, cause },
    );
  }
}
