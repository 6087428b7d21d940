import { encodeByTexts, loadAggregator } from "@xinci/aggregator";
import { BertTokenizer, createSentenceEncoder, DEFAULT_PRECISION, tokenizerFilesSchema } from "@xinci/bert";
import type { SentenceEncoder } from "@xinci/bert";
import { ModelFolder, TableFrame, type ExportPrecision } from "@xinci/core";
import { XinciError } from "@xinci/io";
import type { BindEncoder } from "@xinci/method";
import { createProjectedEncoder, type Backbone } from "./projection/encoder.ts";
import { METHOD, PROJECTION_NETWORK, SENTENCE_NETWORK, settingsSchema, TOKENIZER_FILE } from "./settings.ts";

async function loadBackbone(model: ModelFolder, precision = DEFAULT_PRECISION): Promise<Backbone> {
  const { method } = model.manifest;
  if (method !== METHOD) {
    throw new XinciError(
      "MODEL_METHOD_MISMATCH",
      `${model.path} holds a model of the method "${method}", expected "${METHOD}". Give a SEMTS-BERT model's directory.`,
      { details: { directory: model.path, method } },
    );
  }
  const { maxTokens } = model.settings(settingsSchema);
  const tokenizer = new BertTokenizer(await model.json(TOKENIZER_FILE, tokenizerFilesSchema));
  const predict = await model.network(precision === "int8" ? `${SENTENCE_NETWORK}.int8` : SENTENCE_NETWORK);
  return { tokenizer, sentenceEncoder: createSentenceEncoder(predict, { tokenizer, maxTokens }) };
}

/** The sentence encoder of a saved model, without the projection, as the paper uses it. It needs no table. */
export async function loadSentenceEncoder(
  directory: string,
  { precision }: { precision?: ExportPrecision } = {},
): Promise<SentenceEncoder> {
  return (await loadBackbone(await ModelFolder.open(directory), precision)).sentenceEncoder;
}

/** Loads a saved model. The result accepts only the table on which the model was trained. */
export async function loadModel(model: ModelFolder): Promise<BindEncoder> {
  const encodeTexts = createProjectedEncoder(
    await loadBackbone(model),
    await model.network(PROJECTION_NETWORK),
  );
  const aggregate = await loadAggregator(model, model.settings(settingsSchema).aggregator);
  const normalizer = await TableFrame.read(model);
  return (lexicon) => {
    normalizer.check(lexicon, model);
    return encodeByTexts(encodeTexts, aggregate, normalizer);
  };
}
