import { expect, test } from "vitest";
import { createEntries, createMethod, createTable } from "../../test/word-fixtures.ts";
import { LEFT_UNKNOWN } from "../method.ts";
import { inferVectors, tableWithNewWords } from "./infer-vectors.ts";

const TRUE_VALUE = 777;
const table = createTable({
  电脑: [TRUE_VALUE, 1],
  苹果: [1, 2],
  電腦: [TRUE_VALUE, 2],
  唢呐: [TRUE_VALUE, 3],
  香蕉: [3, 4],
});
const readBuffer = (source) => [...new Float32Array(source.row(0).buffer)];

test.each(["电脑", "電腦"])("rejects a method that was trained on %s, before it runs", async (target) => {
  const method = createMethod({}, ["苹果", target]);
  for (const runTask of [inferVectors, tableWithNewWords]) {
    await expect(runTask(method, createEntries("电脑", "唢呐"), table)).rejects.toThrow(
      `Listed was trained to predict 1 of the task's 2 out-of-vocabulary words (${target})`,
    );
  }
  expect(method.calls).toEqual([]);
});

test("the method's table holds no true vector, under either spelling or in its buffer", async () => {
  const method = createMethod({});
  await inferVectors(method, createEntries("電腦", "嗩吶"), table);
  expect(method.calls[0].table.words).toEqual(["苹果", "香蕉"]);
  expect(readBuffer(method.calls[0].table)).toEqual([1, 2, 3, 4]);
});

test("the task's table has the method's vector under every spelling, and none where it returned none", async () => {
  const method = createMethod({ 电脑: [5, 6], 新词: [7, 8] });
  const result = await tableWithNewWords(method, createEntries("电脑", "唢呐", "新词"), table);
  expect(result.words).toEqual(["苹果", "香蕉", "电脑", "新词", "電腦"]);
  expect(readBuffer(result)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 5, 6]);
  expect(table.get("电脑")[0]).toBe(TRUE_VALUE);
});

test("LEFT_UNKNOWN removes the words from the table", async () => {
  const result = await tableWithNewWords(LEFT_UNKNOWN, createEntries("电脑", "唢呐"), table);
  expect(readBuffer(result)).not.toContain(TRUE_VALUE);
  expect(result.words).toEqual(["苹果", "香蕉"]);
});

test("two spellings of one word are embedded once", async () => {
  const method = createMethod({ 电脑: [5, 6] });
  const [simplified, traditional] = await inferVectors(method, createEntries("电脑", "電腦"), table);
  expect(method.calls[0].entries).toEqual(createEntries("电脑"));
  expect([...simplified, ...traditional]).toEqual([5, 6, 5, 6]);
});

test("the same words share a table, and other words never get it", async () => {
  const method = createMethod({});
  for (const word of ["唢呐", "嗩吶", "苹果"]) await inferVectors(method, createEntries(word), table);
  const [first, second, third] = method.calls.map((call) => call.table);
  expect(second).toBe(first);
  expect([third.has("唢呐"), third.has("苹果")]).toEqual([true, false]);
});

test.each([
  [[], "returned 0 vectors for 1 words"],
  [[Float32Array.of(1)], "for 唢呐 has 1 values. The table needs 2"],
  [[Float32Array.of(1, NaN)], "not finite"],
])("rejects the output %j", async (output, message) => {
  const method = { ...LEFT_UNKNOWN, embed: async () => output };
  await expect(inferVectors(method, createEntries("唢呐"), table)).rejects.toThrow(message);
});
