import { VERDICTS, type Claim, type Report, type Result, type Row, type Verdict } from "./result.ts";

/** Marks a claim about xinci's own method, as opposed to a paper's claim. */
const OWN_CLAIM_PREFIX = "Ours:";

/** Prevents a word or an error message from being parsed as Markdown or HTML. */
function escapeText(text: string): string {
  return text.replaceAll(/[\\`*_[\]<>|&~]/g, "\\$&").replaceAll(/\s+/g, " ");
}

function formatTable(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function formatValue({ values, spread, quoted }: Row, measure: string, digits: number): string {
  const [value = "", uncertainty, reported] = [values[measure], spread?.[measure], quoted?.[measure]];
  const formatNumber = (number: number) =>
    number.toFixed(Number.isInteger(number) && uncertainty === undefined ? 0 : digits);
  return [
    typeof value === "string" ? escapeText(value) : formatNumber(value),
    uncertainty === undefined ? "" : ` ± ${formatNumber(uncertainty)}`,
    reported === undefined ? "" : ` _(quoted: ${escapeText(String(reported))})_`,
  ]
    .join("")
    .trim();
}

function formatRows({ rows, digits = 1 }: Result): string {
  const measures = [...new Set(rows.flatMap(({ values, quoted }) => Object.keys({ ...values, ...quoted })))];
  return formatTable(
    ["", ...measures.map(escapeText)],
    rows.map((row) => [
      escapeText(row.label),
      ...measures.map((measure) => formatValue(row, measure, digits)),
    ]),
  );
}

const formatClaim = ({ text, verdict, evidence }: Claim) =>
  `- ${escapeText(text)} **${verdict}**: ${escapeText(evidence)}`;
const formatLink = (id: string) => `[${id}](#${id})`;

export function getPlotFileName({ id }: Result, index: number): string {
  return `${id}-${index + 1}.svg`;
}

function formatResult(result: Result): string[] {
  const { id, title, notes, plots = [], claims, failures } = result;
  return [
    `<a id="${id}"></a>`,
    `## ${escapeText(title)}`,
    ...notes.map(escapeText),
    ...plots.flatMap(({ caption }, index) => [
      `![${escapeText(caption)}](${getPlotFileName(result, index)})`,
      escapeText(caption),
    ]),
    formatRows(result),
    claims.map(formatClaim).join("\n"),
    failures.map((failure) => `- **failed**: ${escapeText(failure)}`).join("\n"),
  ];
}

/** Counts the claims by verdict, and lists those that clearly held or failed. */
function formatSummary(results: readonly Result[]): string[] {
  const claims = results.flatMap((result) => result.claims.map((claim) => ({ ...claim, id: result.id })));
  const countByVerdict = (isOwn: boolean) =>
    VERDICTS.map((verdict) =>
      String(
        claims.filter(
          (claim) => claim.verdict === verdict && claim.text.startsWith(OWN_CLAIM_PREFIX) === isOwn,
        ).length,
      ),
    );
  const listClaims = (heading: string, verdict: Verdict) => {
    const lines = claims
      .filter((claim) => claim.verdict === verdict)
      .map(
        ({ text, id, missingCount }) =>
          `- ${escapeText(text)} (${formatLink(id)}${missingCount > 0 ? `; comparisons not run: ${missingCount}` : ""})`,
      );
    return lines.length > 0 ? [heading, lines.join("\n")] : [];
  };
  return [
    "## Summary",
    formatTable(
      ["claims", ...VERDICTS],
      [
        ["the papers'", ...countByVerdict(false)],
        ["ours", ...countByVerdict(true)],
      ],
    ),
    ...listClaims("These claims held:", "held"),
    ...listClaims("These claims did not hold:", "did not hold"),
    `Every claim is listed under its table: ${results.map(({ id }) => formatLink(id)).join(", ")}.`,
  ];
}

export function formatMarkdown({ title, description, methodology, results }: Report): string {
  const blocks = [
    `# ${escapeText(title)}`,
    escapeText(description),
    ...formatSummary(results),
    "## Methodology",
    ...methodology.map(escapeText),
    ...results.flatMap(formatResult),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
