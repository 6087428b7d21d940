import { quoteText, XinciError } from "@xinci/io";
import { MAX_WORD_LENGTH } from "../glossary/limits.ts";
import { formatList, MAX_LISTED_ITEMS, type OnWarning } from "../messages.ts";
import { chooseFrequencies } from "./choose-frequencies.ts";
import { readPythonJiebaDictionary } from "./dictionary.ts";
import { DEFAULT_TERM_TAG } from "./tag.ts";

export interface UserDictionaryOptions {
  /** The content of an existing user dictionary. Its lines are preserved, and only missing words are appended. */
  existing?: string | Uint8Array;
  /** The name of the existing dictionary in error messages. */
  name?: string;
  onWarning?: OnWarning;
}

/** Python jieba splits at every other character before it consults a dictionary. */
const JIEBA_BLOCK = /^[\u4e00-\u9fd5a-zA-Z0-9+#&._%-]+$/;
/** cppjieba splits a dictionary line at spaces. */
const WRITABLE_WORD = /^[^\s\p{Cc}]+$/u;
/** A word with an optional frequency and an optional tag, as Python jieba parses a line. */
const DICTIONARY_LINE = /^(.*?)(?: (\d+))?(?: [a-z]+)?$/s;
/** Binary data, the values of a vector, or a sentence. */
const NON_WORD_CONTENT = /\0|\s-?\d+\.\d+\s+-?\d|。$/;

/** Returns the text of a jieba user dictionary with which each of `words` is segmented as one token. */
export function formatUserDictionary(
  words: string[],
  { existing = "", name = "The user dictionary", onWarning }: UserDictionaryOptions = {},
): string {
  const existingText = typeof existing === "string" ? existing : decodeDictionary(existing, name);
  const existingFrequencies = parseUserDictionary(existingText, name);
  const uniqueWords = new Set(words);
  const unsupportedWords = [...uniqueWords].filter((word) => !JIEBA_BLOCK.test(word));
  if (unsupportedWords.length > 0) {
    onWarning?.(
      "Python jieba splits at spaces, most punctuation and rare characters regardless of its dictionary, " +
        `so it will split these words: ${formatList(unsupportedWords.map(quoteText))}.`,
      {
        code: "USER_DICTIONARY_SPLIT_WORDS",
        details: { count: unsupportedWords.length, items: unsupportedWords.slice(0, MAX_LISTED_ITEMS) },
      },
    );
  }
  const addedWords = [...uniqueWords].filter(
    (word) => WRITABLE_WORD.test(word) && !existingFrequencies.has(word),
  );
  if (addedWords.length === 0) return existingText;

  const dictionary = new Map<string, number>();
  const tags = new Map<string, string>();
  for (const { word, frequency, tag } of readPythonJiebaDictionary()) {
    dictionary.set(word, frequency);
    if (uniqueWords.has(word)) tags.set(word, tag);
  }
  for (const [word, frequency] of existingFrequencies) {
    if (frequency !== undefined) dictionary.set(word, frequency);
  }
  const frequencies = chooseFrequencies(addedWords, dictionary);
  const newline = existingText.includes("\r\n") ? "\r\n" : "\n";
  const addedLines = addedWords.map(
    (word) => `${word} ${frequencies.get(word)} ${tags.get(word) ?? DEFAULT_TERM_TAG}${newline}`,
  );
  return (
    existingText + (existingText.trim() && !existingText.endsWith("\n") ? newline : "") + addedLines.join("")
  );
}

function decodeDictionary(bytes: Uint8Array, file: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch (cause) {
    throw new XinciError(
      "USER_DICTIONARY_ENCODING",
      `${file} is not valid UTF-8, which jieba requires. Convert it to UTF-8, or write to another file.`,
      { details: { file }, cause },
    );
  }
}

/** Maps each word to its frequency, which is undefined where the line omits it. */
function parseUserDictionary(text: string, file: string): Map<string, number | undefined> {
  const frequencies = new Map<string, number | undefined>();
  for (const [index, line] of text.split("\n").entries()) {
    const [, word, frequency] = DICTIONARY_LINE.exec(line.trim())!;
    if (word.length > MAX_WORD_LENGTH || NON_WORD_CONTENT.test(word)) {
      throw new XinciError(
        "USER_DICTIONARY_INVALID",
        `${file}, line ${index + 1}: expected a jieba entry (word, optional frequency, optional tag), ` +
          `found ${quoteText(line)}. Correct the line, or write to another file.`,
        { details: { file, line: index + 1 } },
      );
    }
    frequencies.set(word, frequency === undefined ? undefined : Number(frequency));
  }
  return frequencies;
}
