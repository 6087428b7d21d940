import { expect, it } from "vitest";
import { looksSegmented } from "./read-lines.ts";

it.each([
  [true, ["中华人民共和国 成立 了 。"]],
  [true, ["迈向/v  充满/v  希望/n"]],
  [true, ["患者\t服用\u3000药物"]],
  [true, ["the cat sat on the mat"]],
  [false, ["患者服用药物后好转。"]],
  [false, ["使用 Python 训练词向量，再用 GPU 加速推理。"]],
  [false, ["关关雎鸠 在河之洲"]],
  [false, ["你好", "好的"]],
])("returns %s for %j", (segmented, lines) => {
  expect(looksSegmented(lines)).toBe(segmented);
});
