import { getLayerIndex, getTokenization, type Bert } from "@xinci/bert";
import { freeze, Random, splitIntoChunks, unstackRows, type Weights } from "@xinci/core";
import { DEFAULT_SEED, Learner, trainStage, type RunOptions, type Stage } from "@xinci/core/train";
import { XinciError } from "@xinci/io";
import type { FinalWordScore } from "../settings.ts";
import { collateFinalWordBatch, collatePairBatch, type ExampleOptions } from "./examples.ts";
import { createFinalWordNetwork, createJointNetwork } from "./network.ts";
import { samplePassages, type Passage } from "./passages.ts";
import type { Schedule } from "./presets.ts";

const MAX_HELD_OUT = 128;
const HELD_OUT_FRACTION = 0.1;
const SCORING = { batchSize: 8, prefixes: 8 };

/** The weights of the lowest `layerCount` layers, including the embeddings if `layerCount` is positive. */
function selectLowerWeights(weights: Weights, layerCount: number): Weights {
  const isLower = (name: string) =>
    (name.startsWith("embeddings.") ? 0 : (getLayerIndex(name) ?? Infinity)) < layerCount;
  return new Map([...weights].filter(([name]) => isLower(name)));
}

/** The three tasks as a stage for `trainStage`. Each passage's sentence needs two tokens or more. */
export function fineTuningStage(
  bert: Bert,
  passages: readonly Passage[],
  schedule: Schedule,
): Stage<Passage, string> {
  const {
    freeze: frozenLayers,
    prefixes,
    dropout,
    epochs,
    batchSize,
    learningRate,
    maxGradientNorm,
  } = schedule;
  const options = { ...getTokenization(bert), prefixes };
  return {
    name: "fine-tuning",
    network: freeze(
      createJointNetwork({ ...bert.config, dropout }),
      selectLowerWeights(bert.weights, frozenLayers),
    ),
    weights: bert.weights,
    examples: passages,
    getSequenceLength: ({ sentence }) => sentence.length,
    collateBatch: (batch, random) => ({
      inputs: {
        ...collateFinalWordBatch(batch, options, random),
        ...collatePairBatch(batch, passages, options, random),
      },
      loss: (_, jointLoss) => jointLoss,
    }),
    epochs,
    batchSize,
    learningRate,
    maxGradientNorm,
  };
}

async function scoreFinalWords(bert: Bert, passages: readonly Passage[]): Promise<FinalWordScore> {
  const options: ExampleOptions = { ...getTokenization(bert), prefixes: SCORING.prefixes };
  const trainer = new Learner(freeze(createFinalWordNetwork(bert.config), bert.weights), new Map());
  const random = new Random("final words");
  const tokenCounts = new Map<number, number>();
  let [correctCount, examples] = [0, 0];
  for (const batch of splitIntoChunks(passages, SCORING.batchSize)) {
    const inputs = collateFinalWordBatch(batch, options, random);
    unstackRows(await trainer.predict(inputs)).forEach((logits, row) => {
      const word = inputs.finalWords.data[row];
      tokenCounts.set(word, (tokenCounts.get(word) ?? 0) + 1);
      if (logits.every((logit, other) => other === word || logit < logits[word])) correctCount++;
      examples++;
    });
  }
  trainer.dispose();
  return {
    examples,
    accuracy: correctCount / examples,
    mostFrequentGuess: Math.max(...tokenCounts.values()) / examples,
  };
}

/** Trains a backbone into SEMTS-BERT on a sample of the passages, and scores it on held-out ones. */
export async function fineTune(
  bert: Bert,
  source: AsyncIterable<Passage[]> | Iterable<Passage[]>,
  schedule: Schedule,
  run: RunOptions = {},
): Promise<{ bert: Bert; score: FinalWordScore }> {
  const sample = await samplePassages(
    source,
    schedule.sentences + MAX_HELD_OUT,
    new Random(run.seed ?? DEFAULT_SEED, "passages"),
  );
  const passages = sample.filter(({ sentence }) => bert.tokenizer.tokenize(sentence).length >= 2);
  if (passages.length < 2) {
    throw new XinciError(
      "FINE_TUNING_TEXT_TOO_SMALL",
      `Fine-tuning needs at least 2 sentences of two tokens or more, and the text has ${passages.length}. Provide a larger corpus.`,
      { details: { sentenceCount: passages.length } },
    );
  }
  const heldOut = passages.splice(0, Math.min(MAX_HELD_OUT, Math.ceil(passages.length * HELD_OUT_FRACTION)));
  const trained = await trainStage(
    fineTuningStage(bert, passages.slice(0, schedule.sentences), schedule),
    run,
  );
  const tuned = { ...bert, weights: new Map([...bert.weights, ...trained]) };
  return { bert: tuned, score: await scoreFinalWords(tuned, heldOut) };
}
