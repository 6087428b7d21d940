import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Algorithm } from "@xinci/baselines/tables";
import { Cell } from "@xinci/cell-runner";
import { computeChecksum, ModelFolder } from "@xinci/core";
import { PRESETS } from "@xinci/cte-model";
import { getMethod, listExternalMethods, listMethods } from "@xinci/method";
import type { Configuration } from "./configurations.ts";
import { createDataRefFactory, type DataRef, type DataRefFactory } from "./data/data-ref.ts";
import { createTinyBert, fitRidgeMap, listOovWords, listQualityWords, trainModel } from "./jobs/models.ts";
import { segmentCorpus, trainCorpusTable } from "./jobs/tables.ts";
import { collectTexts } from "./jobs/words.ts";
import { ENCODERS, type EncoderRef, type EncoderSettings } from "./methods/sentence-encoders.ts";
import { SHIPPED_MODELS } from "./methods/shipped-models.ts";
import { TRAINED_METHODS, type TrainedMethod } from "./methods/trained-methods.ts";
import type { MethodRef } from "./methods/word-methods.ts";

/** A method or an encoder as the input of a cell: its identifier for `params`, and the cells that produce it. */
export interface Artifact<Ref> {
  ref: Ref;
  needs: Record<string, Cell>;
}

/** The fractions of a matching set's tokens that are replaced. No model is trained on the words of the highest rate. */
export const REPLACEMENT_RATES = [0.02, 0.04, 0.08];
export const NO_VECTOR_BASELINE: Artifact<MethodRef> = { ref: { kind: "unknown" }, needs: {} };

export const SENTENCE_ENCODERS = [
  "BERT cls",
  "BERT max",
  "BERT mean",
  "fastText cls",
  "fastText max",
  "fastText mean",
  "sent2vec",
  "LASER",
  "SBERT-WK",
  "SEMTS-BERT",
] as const;
export type EncoderName = (typeof SENTENCE_ENCODERS)[number];

const DICTIONARIES = ["moe", "csld"];
const EXTERNAL_METHOD_COST = 60;

/** Everything outside the configuration that determines cell keys. */
interface Environment {
  createDataRef: DataRefFactory;
  methodVersions: Record<string, number>;
  externalMethods: Record<string, TrainedMethod>;
  shippedModels: Record<string, Artifact<MethodRef>>;
  laserChecksum?: string;
}

async function describeShippedModel([name, directory]: [string, string]): Promise<
  [string, Artifact<MethodRef>]
> {
  const { method, files } = (await ModelFolder.open(directory)).manifest;
  const { version } = await getMethod(method);
  return [name, { ref: { kind: "shipped", name, version, files }, needs: {} }];
}

/** Creates the cells that several experiments share, at the sizes of one configuration: models, tables and encoders. */
export class Plan {
  readonly configuration: Configuration;
  readonly environment: Environment;

  private constructor(configuration: Configuration, environment: Environment) {
    this.configuration = configuration;
    this.environment = environment;
  }

  static async create(configuration: Configuration): Promise<Plan> {
    const laserDirectory = process.env.XINCI_LASER;
    return new Plan(configuration, {
      createDataRef: await createDataRefFactory(configuration.source),
      methodVersions: Object.fromEntries((await listMethods()).map(({ name, version }) => [name, version])),
      externalMethods: Object.fromEntries(
        (await listExternalMethods()).map(({ name, corpusDescription }) => [
          name,
          { method: name, readsCorpus: corpusDescription !== undefined, cost: EXTERNAL_METHOD_COST },
        ]),
      ),
      shippedModels: Object.fromEntries(
        await Promise.all(Object.entries(SHIPPED_MODELS).map(describeShippedModel)),
      ),
      laserChecksum: laserDirectory
        ? computeChecksum(await readFile(join(laserDirectory, "model.safetensors")))
        : undefined,
    });
  }

  /** Creates the plan as it was at another version of one method, to look up that version's cached scores. */
  overrideMethodVersion(method: string, version: number): Plan {
    const methodVersions = { ...this.environment.methodVersions, [method]: version };
    return new Plan(this.configuration, { ...this.environment, methodVersions });
  }

  get seeds(): number[] {
    return Array.from({ length: this.configuration.seedCount }, (_, index) => index + 1);
  }

  get externalMethodNames(): string[] {
    return Object.keys(this.environment.externalMethods);
  }

  createDataRef(...sets: string[]): DataRef {
    return this.environment.createDataRef(...sets);
  }

  /** Refers to the reference table, the dictionaries and `sets`. */
  createLexicalDataRef(...sets: string[]): DataRef {
    return this.createDataRef("space", ...DICTIONARIES, ...sets);
  }

  createTextsCell() {
    const data = this.createLexicalDataRef("heldout", "case-studies", "wordsim", "corpus");
    return new Cell(collectTexts, { label: "collect definitions and usages", params: { data }, cost: 10 });
  }

  createTableCell(algorithm: Algorithm): Cell {
    const { corpusFraction, tables } = this.configuration;
    const corpus = new Cell(segmentCorpus, {
      label: "segment the corpus",
      params: { data: this.createDataRef("corpus"), share: corpusFraction },
      cost: 20,
    });
    return new Cell(trainCorpusTable, {
      label: `train ${algorithm}`,
      params: { algorithm, settings: { ...tables.all, ...tables[algorithm] } },
      needs: { corpus },
      cost: 60,
    });
  }

  /** The method with the row label `label`, trained without the out-of-vocabulary words of the papers' experiments. */
  createMethod(label: string): Artifact<MethodRef> {
    return { ref: { kind: "trained" }, needs: { model: this.#createModelCell(label) } };
  }

  /** The method with the row label `label`, trained without the words of the vector quality tables. */
  createQualityMethod(label: string): Artifact<MethodRef> {
    const data = this.createDataRef("heldout", "neologisms", "it-glossaries", "cos960", "pku500", "wordsim");
    const excludedWords = new Cell(listQualityWords, {
      label: "list the quality tables' words",
      params: { data },
    });
    const model = this.#createModelCell(label, {
      excludedWords,
      cellLabel: `train ${label} for the quality tables`,
    });
    return { ref: { kind: "trained" }, needs: { model } };
  }

  /** Returns undefined for LASER unless `XINCI_LASER` is set. */
  createEncoder(name: EncoderName): Artifact<EncoderRef> | undefined {
    const createArtifact = (
      kind: EncoderRef["kind"],
      settings: EncoderSettings,
      needs: Record<string, Cell>,
    ) => ({
      ref: { kind, version: ENCODERS[kind].version, ...settings },
      needs,
    });
    const [architecture, pooling] = name.split(" ") as [string, EncoderSettings["pooling"]];
    const { bert } = this.configuration;
    const { laserChecksum } = this.environment;
    switch (architecture) {
      case "BERT":
        return createArtifact("bert", { ...bert, pooling }, this.#createBackboneDependency());
      case "SBERT-WK":
        return createArtifact("sbert-wk", bert, this.#createBackboneDependency());
      case "fastText":
        return createArtifact("fasttext", { pooling }, { features: this.createTableCell("fasttext") });
      case "sent2vec":
        return createArtifact("sent2vec", {}, { features: this.createTableCell("sent2vec") });
      case "LASER":
        return laserChecksum ? createArtifact("laser", { checksum: laserChecksum }, {}) : undefined;
      default:
        return createArtifact("semts", {}, { model: this.#createModelCell("SEMTS-BERT, projection head") });
    }
  }

  /** Adapts a sentence encoder to a word method, by ridge regression. */
  createRidgeMethod(name: EncoderName): Artifact<MethodRef> | undefined {
    const encoder = this.createEncoder(name);
    if (!encoder) return undefined;
    const map = new Cell(fitRidgeMap, {
      label: `map ${name} to the table`,
      params: {
        data: this.createLexicalDataRef(),
        encoder: encoder.ref,
        words: this.configuration.ridgeTargetCount,
      },
      needs: { ...encoder.needs, newWords: this.#createOovWordsCell() },
      cost: 30,
    });
    return { ref: { kind: "ridge", encoder: encoder.ref }, needs: { ...encoder.needs, map } };
  }

  #createOovWordsCell(): Cell {
    const data = this.createLexicalDataRef("heldout", "case-studies", "wordsim", "bq", "lcqmc");
    return new Cell(listOovWords, {
      label: "list the out-of-vocabulary words",
      params: { data, rate: Math.max(...REPLACEMENT_RATES) },
      cost: 10,
    });
  }

  #createBackboneDependency(): Record<string, Cell> {
    if (this.configuration.bert.backbone) return {};
    const params = { data: this.createDataRef("space") };
    return { backbone: new Cell(createTinyBert, { label: "create a random BERT", params }) };
  }

  #createModelCell(
    label: string,
    { excludedWords = this.#createOovWordsCell(), cellLabel = `train ${label}` } = {},
  ): Cell {
    const { externalMethods, methodVersions } = this.environment;
    const { method, firstStage, aggregator, readsCorpus, cost, ...row } =
      TRAINED_METHODS[label] ?? externalMethods[label];
    const { training, bert } = this.configuration;
    const { targetCount, run, ...settings } = { ...training.all, ...training[method] };
    const corpusFraction =
      settings.corpusFraction ?? (readsCorpus ? this.configuration.corpusFraction : undefined);
    const needs: Record<string, Cell> = { newWords: excludedWords };
    const options: object = { ...settings.options, ...row.options };
    if (method === "semts") {
      Object.assign(options, bert);
      Object.assign(needs, this.#createBackboneDependency());
    }
    if (method === "cte") {
      const configured = training.cte?.options;
      const merged = {
        ...PRESETS[configured?.preset ?? "default"].settings,
        ...configured?.settings,
        ...firstStage,
      };
      Object.assign(options, {
        settings: aggregator ? { ...merged, aggregator: { ...merged.aggregator, kind: aggregator } } : merged,
      });
      if (aggregator) needs.firstStage = this.#createModelCell("CTE");
    }
    const params = {
      data: corpusFraction ? this.createLexicalDataRef("corpus") : this.createLexicalDataRef(),
      trainer: method,
      version: methodVersions[method],
      words: targetCount,
      corpusShare: corpusFraction,
      run,
      options,
    };
    return new Cell(trainModel, { label: cellLabel, params, needs, cost });
  }
}
