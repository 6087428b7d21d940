import { expect, it } from "vitest";
import { createToyLanguage } from "../test/toy-language.ts";
import { MAX_TOKENS, tokenizeTexts } from "./tokenize-texts.ts";

const { vocabulary } = createToyLanguage();
const findWordPositions = (text) => {
  const [{ tokens }] = tokenizeTexts([{ word: "云养猫", text }], vocabulary);
  return { length: tokens.length, positions: [...tokens.keys()].filter((index) => !tokens[index]) };
};

it("prepends the word only to a text that lacks it", () => {
  expect(findWordPositions("看猫。").positions).toEqual([0]);
  expect(findWordPositions("我云养猫，你云养猫").positions).toEqual([1, 4]);
  expect(findWordPositions("")).toEqual({ length: 1, positions: [0] });
});

it("truncates a long text around the word", () => {
  const filler = "茶，".repeat(200);
  expect(findWordPositions(`${filler}云养猫${filler}`)).toEqual({
    length: MAX_TOKENS,
    positions: [MAX_TOKENS / 2],
  });
  expect(findWordPositions(`${filler}云养猫`)).toEqual({ length: MAX_TOKENS, positions: [MAX_TOKENS - 1] });
});
