import { setImmediate } from "node:timers/promises";
import { openSpanEncoder, TOKEN_EMBEDDINGS, type Bert, type Span, type SpanEncoder } from "@xinci/bert";
import { Random, splitIntoChunks, stackRows, unstackRows } from "@xinci/core";
import { Learner } from "@xinci/core/train";
import { norm } from "@xinci/lexicon";
import type { GlossaryEntry } from "@xinci/text";
import { createUnsupportedError } from "../errors.ts";
import { extendAndRefineModel, type ExtendModelOptions, type ModelExtension } from "../extend-model.ts";
import { CONTEXT_TEMPLATES } from "../predict/calibrate.ts";
import { isBertModel, loadEncoder } from "../predict/load-encoder.ts";
import type { Term } from "../tokenizer/plan-tokens.ts";
import { collateExamples, createStudentNetwork, NEW_EMBEDDINGS, type Example } from "./network.ts";

export interface DistillModelOptions extends ExtendModelOptions {
  /** Optimisation steps per term, each on one of its contexts. Default: 12. */
  steps?: number;
}

const DEFAULT_STEPS = 12;
const TERMS_PER_BATCH = 32;
/** Tokens of context on each side of the term. */
const MAX_CONTEXT_TOKENS = 8;
const MAX_TERM_TOKENS = 32;
/** The initial learning rate, relative to the root mean square of the model's embedding values. It decays linearly. */
const RELATIVE_LEARNING_RATE = 0.25;

/** The texts before and after the term: in its usage examples, before its definition, and in neutral sentences. */
function listContexts({ text, entry }: Term): (readonly [string, string])[] {
  const usages = (entry.examples ?? []).flatMap((example) => {
    const start = example.indexOf(text);
    return start < 0 ? [] : [[example.slice(0, start), example.slice(start + text.length)] as const];
  });
  return [
    ...usages,
    ...entry.definitions.slice(0, 1).map((definition) => ["", `：${definition}`] as const),
    ...CONTEXT_TEMPLATES,
  ];
}

/** Encodes up to `limit` of the term's contexts with the original model. */
async function createExamples(
  { tokenizer }: Bert,
  encodeSpans: SpanEncoder,
  term: Term,
  limit: number,
): Promise<Example[]> {
  const subwordIds = term.subwordIds.slice(0, MAX_TERM_TOKENS);
  const contexts = listContexts(term)
    .slice(0, limit)
    .map(([before, after]) => [
      [tokenizer.cls, ...tokenizer.tokenize(before).slice(-MAX_CONTEXT_TOKENS)],
      [...tokenizer.tokenize(after).slice(0, MAX_CONTEXT_TOKENS), tokenizer.sep],
    ]);
  const targetStates = await encodeSpans(
    contexts.map(([before, after]) => {
      const termEnd = before.length + subwordIds.length;
      const spans: Span[] = [
        ...before.map((_, index): Span => [index, index + 1]),
        [before.length, termEnd],
        ...after.map((_, index): Span => [termEnd + index, termEnd + index + 1]),
      ];
      return { ids: [...before, ...subwordIds, ...after], spans };
    }),
  );
  return contexts.map(([before, after], index) => ({
    ids: [...before, tokenizer.mask, ...after],
    termIndex: before.length,
    targetStates: targetStates[index],
  }));
}

/**
 * `extendModel`, followed by Token Distillation (Dobler et al., 2025): each new embedding is optimised so that the
 * frozen model's hidden states match those that it computes from the term's subwords. It needs TensorFlow.
 */
export function distillModel(
  glossary: readonly GlossaryEntry[],
  { steps = DEFAULT_STEPS, ...options }: DistillModelOptions,
): Promise<ModelExtension> {
  return extendAndRefineModel(glossary, options, async (model, terms, embeddings) => {
    if (!isBertModel(model)) {
      throw createUnsupportedError(
        options.source,
        "distillation needs a BERT, RoBERTa or XLM-RoBERTa model in one safetensors file",
        "Extend it without distillation.",
      );
    }
    const bert = await loadEncoder(model);
    const encodeSpans = await openSpanEncoder(bert);
    const { data: embeddingMatrix } = bert.weights.get(TOKEN_EMBEDDINGS)!;
    const initialRate = (RELATIVE_LEARNING_RATE * norm(embeddingMatrix)) / Math.sqrt(embeddingMatrix.length);
    const indices = [...terms.keys()].filter((index) => terms[index].subwordIds.length > 0);
    let doneSteps = 0;
    for (const batch of splitIntoChunks(indices, TERMS_PER_BATCH)) {
      const examples: Example[][] = [];
      for (const index of batch) examples.push(await createExamples(bert, encodeSpans, terms[index], steps));
      const initialEmbeddings = stackRows(
        batch.map((index) => embeddings[index]),
        model.dimension,
      );
      using learner = new Learner(
        createStudentNetwork(bert, batch.length),
        new Map([[NEW_EMBEDDINGS, initialEmbeddings]]),
      );
      for (let step = 0; step < steps; step++) {
        // Without clipping, Adam updates each term independently of the others in its batch.
        learner.step(
          collateExamples(
            bert,
            examples.map((contexts) => contexts[step % contexts.length]),
          ),
          {
            step: step + 1,
            learningRate: initialRate * (1 - step / steps),
            maxGradientNorm: Infinity,
            precision: "float32",
            random: new Random("distillation"),
          },
        );
        options.onProgress?.("distilling", (doneSteps += batch.length), indices.length * steps);
        await setImmediate();
      }
      unstackRows(learner.getWeights().get(NEW_EMBEDDINGS)!).forEach((row, rowIndex) =>
        embeddings[batch[rowIndex]].set(row),
      );
    }
  });
}
