import { collectTexts } from "@xinci/aggregator";
import { stackRows } from "@xinci/core";
import { computeLogDistanceLoss, type Stage } from "@xinci/core/train";
import type { Target, Vocabulary } from "@xinci/lexicon";
import type { FirstStage } from "./encoder.ts";
import { createCteNetwork, type CteInput } from "./network.ts";
import { tokenizeTexts, type TokenizedText } from "./tokenize-texts.ts";
import { collateCteBatch } from "./collate-batch.ts";

export interface Example {
  /** The word's vector in the table. */
  truth: Float32Array;
  texts: TokenizedText[];
  /** The text sampled for the current epoch. */
  text: TokenizedText;
}

export function readExamples(targets: readonly Target[], vocabulary: Vocabulary): Example[] {
  const textsByTarget = targets.map(collectTexts);
  const tokenizedTexts = tokenizeTexts(textsByTarget.flat(), vocabulary);
  let end = 0;
  return targets.map(({ row }, index) => {
    const texts = tokenizedTexts.slice(end, (end += textsByTarget[index].length));
    return { truth: vocabulary.getEntry(row).vector, texts, text: texts[0] };
  });
}

/** The network, batches and loss (eq. 11) of both training stages. */
export function createCteStage({
  settings,
  symbols,
  frame,
}: FirstStage): Pick<
  Stage<Example, CteInput>,
  "network" | "augmentExample" | "getSequenceLength" | "collateBatch"
> {
  return {
    network: createCteNetwork(settings, { dimension: frame.dimension, ...symbols.counts }),
    // One text per word and epoch, so that polysemous words do not dominate the loss.
    augmentExample: (example, random) => ({
      ...example,
      text: example.texts[random.nextInteger(example.texts.length)],
    }),
    getSequenceLength: ({ text }) => text.tokens.length,
    collateBatch(batch) {
      const truths = stackRows(
        batch.map(({ truth }) => frame.transform(truth)),
        frame.dimension,
      );
      return {
        inputs: collateCteBatch(
          batch.map(({ text }) => text),
          symbols,
          frame,
        ),
        loss: (ops, predicted) => computeLogDistanceLoss(ops, predicted, ops.constant(truths)),
      };
    },
  };
}
