import { expect, it } from "vitest";
import { readRows } from "../../test/fixtures.ts";

it.each([
  [
    "a fastText model",
    "\xba\x16\x4f\x2f\x0c\0\0\0",
    /load_facebook_vectors\(".*table"\)\.save_word2vec_format/,
  ],
  [
    "a fastText model without a magic number",
    String.fromCharCode(...new Uint8Array(Int32Array.of(100, 5, 5, 1, 5, 1, 2, 2, 0).buffer)),
    /fastText model/,
  ],
  ["a gensim pickle", "\x80\x04\x95", /SaveLoad\.load\(".*table"\)/],
  ["a NumPy array", "\x93NUMPY\x01\0", /NumPy array/],
  ["a zip", "PK\x03\x04", /unzip ".*table"/],
  ["sparse vectors", "2 700000\na 12:0.5 4077:1.25\nb 12:0.25 90:3\n", /sparse vectors/],
  ["decimal commas", "1 2\na 0,5 1,25\n", /decimal commas/],
  ["numbered columns", "word\t0\t1\t2\na\t0.5\t1\t2\n", /line 1 numbers the columns/],
  ["numbered rows", "0\ta\t0.5\t1\n1\tb\t2\t3\n", /first column numbers the rows/],
  ["values without words", "0.5 1 2 3\n-1.5e-01 1 2 3\n", /numbers but no words/],
  ["a web page", "<!DOCTYPE html>\n<title>404</title>\n", /line 1 is neither a header/],
  ["an empty file", "\n", /it is empty/],
])("rejects %s with a remedy", (_, content, message) =>
  expect(readRows(Buffer.from(content, "latin1"))).rejects.toThrow(message),
);
