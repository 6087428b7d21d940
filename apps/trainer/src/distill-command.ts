import { relaunchForTensorFlow } from "@xinci/core/train";
import { encodingOption, report, warn, wholeNumber } from "@xinci/terminal";
import { readGlossary } from "@xinci/text";
import { Command } from "commander";
import { createProgressReporter } from "./progress.ts";

interface DistillOptions {
  vectors: string;
  output: string;
  steps?: number;
  force?: boolean;
  encoding?: string;
}

async function distillTerms(
  path: string,
  { vectors, output, steps, force, encoding }: DistillOptions,
): Promise<void> {
  await relaunchForTensorFlow();
  const { distillModel } = await import("@xinci/hf-model/train");
  const glossary = await readGlossary(path, { encoding, onWarning: (message) => warn(message) });
  const { added, kept, skipped } = await distillModel(glossary, {
    source: vectors,
    outputDirectory: output,
    steps,
    force,
    onProgress: createProgressReporter(),
    onWarning: warn,
  });
  if (skipped.length > 0) warn(`the tokenizer cannot encode these as one token: ${skipped.join(", ")}`);
  report(`Saved ${output}: ${added.length} tokens added, ${kept.length} already in the vocabulary`);
}

export function createDistillCommand(): Command {
  return new Command("distill")
    .description(
      "add a glossary's terms to a BERT-family model, and fit their embeddings to its hidden states",
    )
    .argument("<glossary>", "the terms, with definitions and optionally usage examples")
    .requiredOption("--vectors <model>", "a Hugging Face model's directory or hub id")
    .requiredOption("-o, --output <dir>", "the directory of the extended model")
    .option("--steps <n>", "optimisation steps per term (default: 12)", wholeNumber())
    .option("--force", "replace the model in a non-empty output directory")
    .addOption(encodingOption("the glossary"))
    .action(distillTerms);
}
