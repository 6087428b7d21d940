import { ModelFolder, openOnnx, type Weights } from "@xinci/core";
import { exportOnnx, saveModel, trainStage } from "@xinci/core/train";
import { XinciError } from "@xinci/io";
import { norm, type VectorTable } from "@xinci/vectors";
import { z } from "zod";
import { decodeTags, type Decoder } from "./decode.ts";
import { settingsSchema, createTaggerNetwork } from "./network.ts";
import { checkWords } from "./sentences.ts";
import { createTaggerStage, type TaggerOptions } from "./stage.ts";

const METHOD = "tagger";
const CONFIG_FILE = "tagger.json";
const SAMPLE_ROWS = 8;
/** Rounding a row to two decimals or to int8 moves it by less than this fraction of its norm. */
const SAME_ROW_DISTANCE = 0.15;

const storedSchema = z.object({
  tags: z.array(z.string()),
  scale: z.object({ mean: z.array(z.number()), factor: z.number() }),
  /** The table's first rows, which identify it after it was converted or extended. */
  sample: z.array(z.object({ word: z.string(), vector: z.array(z.number()) })),
});

function isSameRow(stored: Float32Array, current: Float32Array | undefined): boolean {
  return (
    current?.length === stored.length &&
    norm(current.map((value, index) => value - stored[index])) <= SAME_ROW_DISTANCE * norm(stored)
  );
}

/** A BiLSTM over word vectors, with a CRF or a softmax on top. Training needs TensorFlow; loading and tagging do not. */
export class Tagger {
  readonly #decoder: Decoder;
  readonly #weights: Weights;

  private constructor(decoder: Decoder, weights: Weights) {
    this.#decoder = decoder;
    this.#weights = weights;
  }

  static async train(options: TaggerOptions): Promise<Tagger> {
    const stage = createTaggerStage(options);
    const weights = await trainStage(stage, options);
    const predict = await openOnnx(exportOnnx(stage.network, weights));
    return new Tagger({ config: stage.config, table: options.table, predict }, weights);
  }

  /** `table` must be the training table, optionally extended. */
  static async load(path: string, table: VectorTable): Promise<Tagger> {
    const directory = await ModelFolder.open(path);
    if (directory.manifest.method !== METHOD)
      throw new XinciError(
        "MODEL_NOT_TAGGER",
        `${path} holds a "${directory.manifest.method}" model, not a tagger. Pass the directory that save() wrote.`,
        { details: { file: path } },
      );
    const { sample, ...stored } = await directory.json(CONFIG_FILE, storedSchema);
    const differentRows = sample.filter(
      ({ word, vector }) => !isSameRow(Float32Array.from(vector), table.get(word)),
    );
    if (differentRows.length > sample.length / 2) {
      throw new XinciError(
        "MODEL_TABLE_MISMATCH",
        `${path} was trained on another table: this one has a different vector, or none, for ` +
          `${JSON.stringify(differentRows[0].word)}. Pass that table, or train a tagger on this one.`,
        { details: { file: path } },
      );
    }
    const config = { ...stored, settings: directory.settings(settingsSchema) };
    return new Tagger(
      { config, table, predict: await directory.network(METHOD) },
      await directory.weights(METHOD),
    );
  }

  /** The tags that it can predict. */
  get tags(): readonly string[] {
    return this.#decoder.config.tags;
  }

  /** A tag for each word of each sentence. */
  async tag(sentences: readonly (readonly string[])[]): Promise<string[][]> {
    if (!Array.isArray(sentences))
      throw new XinciError("INVALID_SENTENCE", "tag() takes an array of sentences, each an array of words.");
    sentences.forEach((words, index) => checkWords(words, `sentences[${index}]`));
    return decodeTags(sentences, this.#decoder);
  }

  /** Writes a model directory, without the table. It replaces an older model there, and nothing else. */
  async save(path: string): Promise<void> {
    const { config, table } = this.#decoder;
    const { settings, ...stored } = config;
    const sample = table.words
      .slice(0, SAMPLE_ROWS)
      .map((word, row) => ({ word, vector: [...table.row(row)] }));
    await saveModel(path, {
      method: METHOD,
      settings,
      targets: [],
      networks: { [METHOD]: { network: createTaggerNetwork(config), weights: this.#weights } },
      json: { [CONFIG_FILE]: { ...stored, sample } },
    });
  }
}
