import { expect, it } from "vitest";
import { formatCell, formatReport } from "./confidence-report.ts";

it("lists the skipped words, then the others by ascending confidence with their nearest new words", async () => {
  const neighbours = [
    { word: "+1", similarity: 0.5 },
    { word: ",", similarity: 0.25 },
  ];
  const embedder = {
    async *nearest(rows) {
      for (const row of rows) yield [row, neighbours];
    },
  };
  const vectors = [
    { word: "甲", confidence: 0.4, vector: Float32Array.of(1, 0) },
    { word: "乙", confidence: 0.05, vector: Float32Array.of(3, 4) },
  ];
  expect(await formatReport("check.CSV", embedder, { vectors, skipped: ["丙"] })).toBe(
    `\ufeffword,confidence,nearest,nearest_new\n丙,,,\n乙,0.050,"'+1 0.50  , 0.25",甲 0.60\n甲,0.400,"'+1 0.50  , 0.25",乙 0.60\n`,
  );
});

it("escapes text that a spreadsheet would evaluate or convert", () => {
  for (const text of ["=1+1", "@SUM(A1)", "-2", "＝绩效", "007", "3-15", "1e5"])
    expect(formatCell(text)).toBe(`'${text}`);
  for (const text of ["5G基站", "C++"]) expect(formatCell(text)).toBe(text);
  expect(formatCell('a"\t=b')).toBe('"a""\t=b"');
});
