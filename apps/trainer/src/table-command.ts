import {
  ALGORITHMS,
  getDefaultSettings,
  trainTable,
  type Algorithm,
  type TableEvent,
  type TableSettings,
} from "@xinci/baselines/tables";
import { isSameFile, XinciError } from "@xinci/io";
import { encodingOption, report, warn, wholeNumber } from "@xinci/terminal";
import { checkOutputPath, writeTable } from "@xinci/vectors";
import { Argument, Command, InvalidArgumentError } from "commander";
import { createProgressReporter } from "./progress.ts";

interface TableOptions extends Partial<TableSettings> {
  corpus: string[];
  output: string;
  features?: string;
  segment?: boolean;
  encoding?: string;
}

const UNUSED_SETTINGS: Partial<Record<Algorithm, (keyof TableSettings)[]>> = {
  glove: ["negatives", "sample"],
  sent2vec: ["window"],
};

function parseDecimal(text: string): number {
  if (text.trim() && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("Give a number, such as 0.05 or 1e-4.");
}

/** Skip-gram's default, then the algorithms that differ from it. */
function describeDefault(setting: keyof TableSettings): string {
  const getDefault = (algorithm: Algorithm) => getDefaultSettings(algorithm)[setting];
  const commonDefault = getDefault("skip-gram");
  const exceptions = ALGORITHMS.filter((algorithm) => getDefault(algorithm) !== commonDefault);
  return `(default: ${[commonDefault, ...exceptions.map((algorithm) => `${algorithm} ${getDefault(algorithm)}`)].join(", ")})`;
}

function checkOutputs({ corpus, output, features }: TableOptions): void {
  if (features && !/\.xv(\.gz)?$/i.test(features)) {
    throw new XinciError(
      "OUTPUT_FORMAT",
      `Cannot write ${features}: feature names contain spaces, so its name must end in .xv.`,
      { details: { file: features } },
    );
  }
  const usedFiles = corpus.map((path) => ({ path, role: "a file of the corpus" }));
  for (const file of features ? [output, features] : [output]) {
    checkOutputPath(file);
    const conflict = usedFiles.find(({ path }) => isSameFile(path, file));
    if (conflict) {
      throw new XinciError(
        "OUTPUT_CONFLICT",
        `${file} is also ${conflict.role}, which would be overwritten. Write to another file.`,
        { details: { file } },
      );
    }
    usedFiles.push({ path: file, role: "the table" });
  }
}

function createTableReporter(): (event: TableEvent) => void {
  const reportProgress = createProgressReporter();
  return (event) => {
    switch (event.kind) {
      case "file":
        return report(`${event.path}: ${event.segmented ? "already segmented" : "segmenting"}`);
      case "reading":
        return reportProgress(
          "reading, KB",
          Math.ceil(event.bytes / 1000),
          Math.ceil(event.totalBytes / 1000),
        );
      case "vocabulary":
        return report(
          `${event.tokens} tokens; ${event.words} words reach the minimum count of ${event.minCount}`,
        );
      case "co-occurrences":
        return reportProgress("counting pairs", Math.floor(100 * event.fraction), 100);
      case "step":
        return reportProgress("training", event.step, event.steps);
    }
  };
}

async function trainAndSaveTable(algorithm: Algorithm, options: TableOptions): Promise<void> {
  checkOutputs(options);
  const { corpus, output, features, segment, encoding, ...settings } = options;
  for (const setting of UNUSED_SETTINGS[algorithm] ?? []) {
    if (setting in settings) warn(`--${setting} has no effect on ${algorithm}`);
  }
  const source = { files: corpus, encoding, segmented: segment === undefined ? undefined : !segment };
  const trained = await trainTable(algorithm, source, { ...settings, onEvent: createTableReporter() });
  await writeTable(output, trained.table, { onWarning: warn });
  if (features) await writeTable(features, trained.features());
  report(`Saved ${output}: ${trained.table.size} words of dimension ${trained.table.dimension}`);
}

export function createTableCommand(): Command {
  return new Command("table")
    .description("train a table of word vectors on a corpus; needs no TensorFlow")
    .addArgument(new Argument("<algorithm>").choices(ALGORITHMS))
    .requiredOption(
      "--corpus <file...>",
      "text, raw or segmented, one sentence or paragraph per line; may be .gz",
    )
    .requiredOption(
      "-o, --output <file>",
      "the table to write: .vec, .txt, .bin, .jsonl or .xv; .gz may follow",
    )
    .option(
      "--features <file>",
      "also write, as .xv, the vectors that unseen words and sentences are made from",
    )
    .option("--dimension <n>", `the vector dimension ${describeDefault("dimension")}`, wholeNumber())
    .option("--min-count <n>", "drop rarer words (default: 5, or 1 under 10,000 tokens)", wholeNumber())
    .option("--window <n>", `words of context on each side ${describeDefault("window")}`, wholeNumber())
    .option("--negatives <n>", `negative samples per positive ${describeDefault("negatives")}`, wholeNumber())
    .option(
      "--sample <fraction>",
      `subsample words above this relative frequency; 0 disables it ${describeDefault("sample")}`,
      parseDecimal,
    )
    .option("--rate <number>", `the initial learning rate ${describeDefault("rate")}`, parseDecimal)
    .option("--epochs <n>", `passes over the corpus ${describeDefault("epochs")}`, wholeNumber())
    .option("--max-steps <n>", "stop after n batches; the table is still complete", wholeNumber())
    .option("--threads <n>", "(default: one for each core)", wholeNumber())
    .option("--seed <n>", "with --threads 1, the same seed gives the same table (default: 1)", wholeNumber(0))
    .option("--segment", "segment every file (default: those that do not look segmented)")
    .option("--no-segment", "split words at spaces only")
    .addOption(encodingOption("the corpus"))
    .action(trainAndSaveTable);
}
