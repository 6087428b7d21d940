import type { Evaluation, GroupScore } from "@xinci/embedder";
import { warn } from "@xinci/terminal";
import type { Command } from "commander";
import {
  createEmbedderCommand,
  getEmbedOptions,
  loadEmbedder,
  warnOfSkippedWords,
  type EmbedderOptions,
} from "../embedder-options.ts";
import { addGlossaryOptions, loadGlossary, type GlossaryOptions } from "../glossary-options.ts";

interface EvalOptions extends EmbedderOptions, GlossaryOptions {
  json?: boolean;
}

const GROUP_LABELS = [
  ["withRelative", "with a lexical neighbour"],
  ["withoutRelative", "without one"],
  ["mostSure", "top confidence quintile"],
  ["leastSure", "bottom confidence quintile"],
] as const;

function listGroups(evaluation: Evaluation) {
  return GROUP_LABELS.flatMap(([key, label]) =>
    evaluation[key] ? [{ key, label, score: evaluation[key] }] : [],
  );
}

function serializeScore({ words, overlapAt10, mrr, cosine }: GroupScore) {
  return { words, "overlap@10": overlapAt10, mrr, cosine };
}

function formatJson(evaluation: Evaluation): string {
  const { trainedOn, skipped, missing, crowding, knownCrowding, trueCrowding, pairwiseExcess } = evaluation;
  return JSON.stringify({
    ...serializeScore(evaluation),
    trainedOn,
    leftOut: skipped.length,
    notInTable: missing.length,
    crowding,
    knownCrowding,
    trueCrowding,
    pairwiseExcess,
    ...Object.fromEntries(listGroups(evaluation).map(({ key, score }) => [key, serializeScore(score)])),
  });
}

function formatRow(label: string, cells: string[]): string {
  return label.padEnd(26) + cells.map((cell) => cell.padStart(12)).join("");
}

function formatGroupRow(label: string, { words, overlapAt10, mrr, cosine }: GroupScore): string {
  const scores = [overlapAt10, mrr, cosine].map((score) => (words > 0 ? score.toFixed(4) : "-"));
  return formatRow(label, [String(words), ...scores]);
}

function formatText(evaluation: Evaluation): string {
  const { words, skipped, trainedOn, overlapAt10, mrr, cosine } = evaluation;
  const { crowding, knownCrowding, trueCrowding, pairwiseExcess } = evaluation;
  return [
    `words            ${words} (${skipped.length} left out; the model was trained on ${trainedOn})`,
    `overlap@10       ${overlapAt10.toFixed(4)}`,
    `MRR              ${mrr.toFixed(4)}`,
    `cosine           ${cosine.toFixed(4)}`,
    `crowding         ${crowding.toFixed(4)} (scored words only: ${knownCrowding.toFixed(4)}; their true vectors: ${trueCrowding.toFixed(4)})`,
    `pairwise excess  ${pairwiseExcess.toFixed(4)}`,
    "",
    formatRow("", ["words", "overlap@10", "MRR", "cosine"]),
    ...listGroups(evaluation).map(({ label, score }) => formatGroupRow(label, score)),
  ].join("\n");
}

async function runEval(glossaryPath: string, options: EvalOptions): Promise<void> {
  const glossary = await loadGlossary(glossaryPath, options);
  const { embedder, entries } = await loadEmbedder(glossary, options, {
    allRows: true,
    originalRowsOnly: true,
  });
  const evaluation = await embedder.evaluate(entries, await getEmbedOptions(glossary));
  const { skipped, missing } = evaluation;
  warnOfSkippedWords(skipped);
  if (missing.length > 0) {
    warn(
      `${missing.length} of the glossary's words are not in the table and were not scored, such as ${missing[0]}`,
    );
  }
  console.log(options.json ? formatJson(evaluation) : formatText(evaluation));
}

export function createEvalCommand(): Command {
  return addGlossaryOptions(createEmbedderCommand("eval"))
    .description("hide a glossary's words from the table, embed them, and compare with their true vectors")
    .argument("<glossary>", "definitions of words that the table has, or - for stdin")
    .option("--json", "print JSON")
    .action(runEval);
}
