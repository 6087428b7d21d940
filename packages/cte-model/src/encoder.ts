import { encodeByTexts, loadAggregator, type TextEncoder } from "@xinci/aggregator";
import { mapInBatches, unstackRows, TableFrame, type ModelFolder, type Predict } from "@xinci/core";
import { hasLetter, Vocabulary, type Encoder, type Lexicon } from "@xinci/lexicon";
import type { CteInput } from "./network.ts";
import { tokenizeTexts, type TokenizedText } from "./tokenize-texts.ts";
import { NETWORK, settingsSchema, SYMBOLS_FILE, type CteSettings } from "./settings.ts";
import { TokenVocabulary, symbolsSchema } from "./token-vocabulary.ts";
import { collateCteBatch } from "./collate-batch.ts";

const BATCH_SIZE = 64;

export interface FirstStage {
  settings: CteSettings;
  symbols: TokenVocabulary;
  frame: TableFrame;
}

export function createTextEncoder(
  predict: Predict<CteInput>,
  { settings, symbols, frame }: FirstStage,
  vocabulary: Vocabulary,
): TextEncoder {
  const hasEvidence = ({ hasKnownWord, characters }: TokenizedText) =>
    hasKnownWord ||
    (settings.characters !== "none" &&
      characters.some(
        ({ symbol, vector }) => hasLetter(symbol) && (vector || symbols.characters.has(symbol)),
      ));
  return (texts) =>
    mapInBatches(
      tokenizeTexts(texts, vocabulary),
      { batchSize: BATCH_SIZE, getSequenceLength: ({ tokens }) => tokens.length },
      async (batch) =>
        unstackRows(await predict(collateCteBatch(batch, symbols, frame))).map((vector, index) =>
          hasEvidence(batch[index]) ? vector : undefined,
        ),
    );
}

/** Loads a CTE model. The returned function throws for any table but the one that the model was trained on. */
export async function loadModel(model: ModelFolder): Promise<(lexicon: Lexicon) => Encoder> {
  const settings = model.settings(settingsSchema);
  const symbols = new TokenVocabulary(await model.json(SYMBOLS_FILE, symbolsSchema));
  const frame = await TableFrame.read(model);
  const predict = await model.network<CteInput>(NETWORK);
  const combine = await loadAggregator(model, settings.aggregator);
  return (lexicon) => {
    frame.check(lexicon, model);
    return encodeByTexts(
      createTextEncoder(predict, { settings, symbols, frame }, new Vocabulary(lexicon)),
      combine,
      frame,
    );
  };
}
