import { mkdtempDisposableSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it } from "vitest";
import { createScatterPlot } from "./plots.ts";
import { writeReport } from "./write-report.ts";

const MARKUP = '<script>alert("x")</script> | *a* [b](c)';

it(
  "writes a self-contained page with a summary, and escapes markup in table values",
  { timeout: 30_000 },
  async () => {
    using directory = mkdtempDisposableSync(join(tmpdir(), "report-"));
    const points = ["甘氨酸", MARKUP].map((word, x) => ({ panel: "p", group: "g", word, x, y: x }));
    const rows = [
      { label: "CTE", values: { rho: 50.04 }, spread: { rho: 0.26 }, quoted: { rho: 47.7 } },
      { label: "other", values: { rho: MARKUP } },
    ];
    const result = {
      id: "table-1",
      title: "Title",
      notes: [],
      rows,
      claims: [
        { text: "CTE is best.", verdict: "held", evidence: "", missingCount: 2 },
        { text: "Ours: it is not.", verdict: "tie", evidence: "" },
      ],
      failures: [`line one\n${MARKUP}`],
    };
    await writeReport(directory.path, {
      title: "Report",
      description: "",
      methodology: [],
      results: [{ ...result, plots: [{ caption: "Acids", spec: createScatterPlot(points) }] }],
    });
    const readOutput = (name) => readFileSync(join(directory.path, name), "utf8");

    expect(JSON.parse(readOutput("results.json"))).toEqual([result]);
    expect(readOutput("README.md")).toContain("| CTE | 50.0 ± 0.3 _(quoted: 47.7)_ |");
    expect(readOutput("README.md")).toContain("![Acids](table-1-1.svg)");
    expect(readOutput("README.md")).toContain(
      "| the papers' | 1 | 0 | 0 | 0 | 0 | 0 |\n| ours | 0 | 0 | 1 | 0 | 0 | 0 |",
    );
    expect(readOutput("README.md")).toContain(
      "These claims held:\n\n- CTE is best. ([table-1](#table-1); comparisons not run: 2)\n\n",
    );
    expect(readOutput("table-1-1.svg")).toContain("甘氨酸");
    const page = readOutput("index.html");
    expect(page).toContain("<td>&lt;script&gt;alert(&quot;x&quot;)&lt;/script&gt; | *a* [b](c)</td>");
    expect(page).toMatch(/<svg role="img" aria-label="Acids".*甘氨酸/s);
    expect(page).toMatch(/unicode-range:[^;]*U\+7518[^;]*;src:url\(data:font\/woff2/);
    expect(page).not.toMatch(/<script|<link|<img| src=/);
  },
);
