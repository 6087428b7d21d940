import { XinciError } from "@xinci/io";
import { report, warn } from "@xinci/terminal";
import { getLoadOptions, type EmbedderOptions } from "../embedder-options.ts";
import { loadGlossary, type GlossaryOptions } from "../glossary-options.ts";
import { createTaskProgressCallback } from "../progress.ts";
import { formatWordList } from "../update-summary.ts";

interface ExtendModelOptions extends EmbedderOptions, GlossaryOptions {
  output: string;
  force?: boolean;
  json?: boolean;
}

const TABLE_ONLY_FLAGS = {
  prune: "--prune",
  replaceBeyond: "--replace-beyond",
  userDict: "--user-dict",
  report: "--report",
  limit: "--limit",
  backbone: "--backbone",
  tableEncoding: "--table-encoding",
};

/** `extend` for a Hugging Face or model2vec model. */
export async function runExtendModel(glossaryPath: string, options: ExtendModelOptions): Promise<void> {
  const { vectors: source, output: outputDirectory, model, force, json } = options;
  const [, flag] = Object.entries(TABLE_ONLY_FLAGS).find(([key]) => key in options) ?? [];
  if (flag) {
    throw new XinciError(
      "OPTION_UNSUPPORTED",
      `${flag} applies only to a table, and ${source} is a model. Omit it. To update a model, extend the original model again.`,
    );
  }
  const glossary = await loadGlossary(glossaryPath, options);
  const { corpus } = getLoadOptions(options);
  const entries = corpus
    ? (await (await import("@xinci/corpus")).addUsages(glossary, corpus.files, corpus)).entries
    : glossary;
  const { extendModel } = await import("@xinci/hf-model");
  const result = await extendModel(entries, {
    source: source!,
    outputDirectory,
    model,
    force,
    onProgress: createTaskProgressCallback(),
    onWarning: warn,
  });
  const { added, kept, skipped, calibration } = result;
  if (skipped.length > 0)
    warn(`left out, because the tokenizer cannot encode them as one token: ${formatWordList(skipped)}`);
  report(`Wrote the model to ${outputDirectory}: ${added.length} added, ${kept.length} already there`);
  if (added.length > 0) report(`  added: ${formatWordList(added)}`);
  if (calibration.error !== undefined && calibration.subwordMeanError !== undefined) {
    report(
      `  mean cosine distance on ${calibration.objective} (${calibration.sampleCount} samples): ${calibration.error.toFixed(4)}; subword mean: ${calibration.subwordMeanError.toFixed(4)}`,
    );
  }
  if (json) console.log(JSON.stringify(result));
}
