import { expect, it } from "vitest";
import { stripMarkup } from "./strip-markup.ts";

it.each([
  ["**甲（a）**是*乙*，见[丙](https://example.org/a_(b))![图](a.png)[^1]", "甲（a）是乙，见丙"],
  ["[[a|甲]]和[[乙]]", "甲和乙"],
  ["<p>甲&amp;<b>乙</b></p><p>丙<br/>丁<img src=a.png></p><!--more-->", "甲&乙\n丙\n丁"],
  [
    '在{{< tooltip term_id="node" text="节点" >}}上运行 {{<tooltip term_id="pod">}}{{% note %}}',
    "在节点上运行 pod",
  ],
  [":term:`标注 <annotation>`、:c:func:`!read` 和 ``n ** 2 ** 3``", "标注、read 和 n ** 2 ** 3"],
  ["{{c1::甲::提示}}[sound:a.mp3]", "甲"],
])("strips %j", (text, expected) => {
  expect(stripMarkup(text)).toBe(expected);
});

it.each([
  "2*3*4",
  "a * b * c",
  "__init__",
  "a[i](x)",
  "List<T> 和 a<b",
  "AT&T",
  "C:\\*.txt",
  "[[1,2]]",
  "1~2~3",
])("preserves %j", (text) => {
  expect(stripMarkup(text)).toBe(text);
});
