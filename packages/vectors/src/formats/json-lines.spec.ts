import { expect, it } from "vitest";
import { readRows, SAMPLE_ROWS } from "../../test/fixtures.ts";

it("reads keys in any order, with others beside them", async () => {
  const lines = SAMPLE_ROWS.map(([word, ...vector]) => JSON.stringify({ id: 1, vector, word }));
  expect(await readRows(`\ufeff${lines.join("\r\n\r\n")}`)).toEqual(SAMPLE_ROWS);
});

it.each([
  ['{"word":"水","vector":[1', "it is not valid JSON"],
  ["null", "it lacks a word or a vector"],
  ['{"word":"水","vector":[1]}', '"水" has 1 value, but'],
  ['{"word":"水","vector":[1,null]}', 'value 2 of "水" is not a JSON number'],
  ['{"word":"水","vector":[1,1e39]}', '"水" has the value "Infinity"'],
])("rejects %s", (line, message) =>
  expect(readRows(`{"word":"茶","vector":[1,2]}\n${line}\n`)).rejects.toThrow(`line 2: ${message}`),
);
