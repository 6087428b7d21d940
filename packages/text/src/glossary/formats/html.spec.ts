import { expect, it } from "vitest";
import { A, B, EXPECTED_WORDS, parseWords } from "../../../test/parse-words.ts";

it.each([
  `<!DOCTYPE html><html><head><title>术语：表</title><style>a { color: red }</style></head><body><nav><ul><li>首页：回去</li></ul></nav>
   <table><caption>新词</caption><thead><tr><th>序号</th><th><b>术语</b></th><th>定义</th></tr></thead>
   <tr><td colspan="3">能源</td></tr>
   <tr><td>1</td><td><a href="a">谷充</a><sup class="reference">[1]</sup></td><td><p>${A}</p></td></tr>
   <tr><td>2</td><td>\n  阳台农场&nbsp;\n</td><td>${B}</td></tr></table><footer>版权：某公司</footer><script>var a = {b: 1}</script>`,
  `<table><tr><td>谷充<td>${A}<tr><td>阳台农场<td>${B}</table>`,
  `<table><tr><th>分类<th>术语<th>定义<tr><td rowspan=2>生活<td>谷充<td>${A}<tr><td>阳台农场<td>${B}</table>`,
  `<table><tr><th>谷充<td>${A}<tr><th>阳台农场<td>${B}</table>`,
  `<html><div>菜单：打开</div><div role="main"><h1>术语表</h1><dl><dt>谷充<a class="headerlink" href="#a">¶</a></dt><dd><p>${A}</p></dd><dt><dfn>阳台农场</dfn><dd>${B}</dl></div>`,
  `<h1>术语表</h1><h2><ruby>谷<rt>gǔ</rt></ruby>充</h2><p>${A}</p><h2>阳台农场</h2><div>${B}</div>`,
  `<ul><li><strong>谷充：</strong>${A}<li><b>阳台</b><b>农场</b> - ${B}</ul>`,
  `<p>谷充：${A}<br>阳台农场：${B}</p>`,
])("reads %j with or without an extension", (text) => {
  expect(parseWords("a.html", text)).toEqual({ words: EXPECTED_WORDS, warnings: [] });
  expect(parseWords("stdin", text).words).toEqual(EXPECTED_WORDS);
});

it("gives consecutive terms the same definition", () => {
  expect(parseWords("a.html", `<dl><dt>谷充<dt>夜充<dd>${A}</dl>`).words).toEqual({ 谷充: [A], 夜充: [A] });
});

it("reports the line of a table whose header is unknown", () => {
  expect(() =>
    parseWords("a.html", `<p>新词\n<table>\n<tr><th>黑话<th>人话\n<tr><td>谷充<td>${A}</table>`),
  ).toThrow(`a.html, line 3: no label identifies the word. Found "黑话", "人话"`);
});
