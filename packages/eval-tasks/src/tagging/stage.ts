import type { Predict, Tensor } from "@xinci/core";
import { computeCrfLoss, type EagerOps, type RunOptions, type Stage } from "@xinci/core/train";
import { XinciError } from "@xinci/io";
import type { VectorTable } from "@xinci/vectors";
import { accuracy } from "../metrics/labels.ts";
import { createVectorLookup } from "../table-lookups.ts";
import { decodeTags } from "./decode.ts";
import { isEntityTag, scoreEntities } from "./entities.ts";
import {
  DEFAULT_SETTINGS,
  settingsSchema,
  collateTaggerInputs,
  createTaggerNetwork,
  getTransitions,
  type TaggerConfig,
  type TaggerInput,
  type TaggerSettings,
} from "./network.ts";
import { parseSettings } from "../parse-settings.ts";
import { checkSentences, MAX_TAGS, type TaggedSentence } from "./sentences.ts";
import { fitScale } from "../standard-scale.ts";

export interface TaggerOptions extends Partial<TaggerSettings>, RunOptions {
  train: readonly TaggedSentence[];
  /** If given, the epoch that scores best on it is kept: by entity F1 if the tags mark entities, else by accuracy. */
  dev?: readonly TaggedSentence[];
  /** Its vectors stay fixed. A word that it lacks is unknown. */
  table: VectorTable;
}

/** The mean over sentences of the negative log-likelihood of their tags. */
function computeTaggingLoss(ops: EagerOps, scores: Tensor, paths: number[][], config: TaggerConfig): Tensor {
  const [length, tags] = [Math.max(...paths.map((path) => path.length)), config.tags.length];
  const emissions = ops.reshape(ops.slice(scores, 0, 0, paths.length * length * tags), [-1, length, tags]);
  if (config.settings.decoder === "crf")
    return ops.div(computeCrfLoss(ops, emissions, getTransitions(ops, config), paths), paths.length);
  const createIntTensor = (values: number[]) =>
    ops.constant({ shape: [values.length], data: Int32Array.from(values) });
  const unpadded = createIntTensor(
    paths.flatMap((path, row) => path.map((_, index) => row * length + index)),
  );
  const losses = ops.labelCrossEntropy(
    ops.gather(ops.reshape(emissions, [-1, tags]), unpadded),
    createIntTensor(paths.flat()),
  );
  return ops.div(ops.sum(losses, 0), paths.length);
}

/** The stage that `Tagger.train` passes to `trainStage`. */
export function createTaggerStage(
  options: TaggerOptions,
): Stage<TaggedSentence, TaggerInput> & { config: TaggerConfig } {
  const { train, dev, table } = options;
  const settings = parseSettings(settingsSchema, options, DEFAULT_SETTINGS);
  checkSentences(train, "train");
  if (dev) checkSentences(dev, "dev");
  const tags = [...new Set(train.flatMap((sentence) => sentence.tags))].sort();
  if (tags.length > MAX_TAGS)
    throw new XinciError(
      "TOO_MANY_TAGS",
      `train has ${tags.length} different tags, and the limit is ${MAX_TAGS}. Check that words and tags are not swapped.`,
      { details: { limit: MAX_TAGS } },
    );
  const tagIds = new Map(tags.map((tag, id) => [tag, id]));
  const config = {
    settings,
    tags,
    scale: fitScale(table, [...new Set(train.flatMap(({ words }) => words))]),
  };
  const findVector = createVectorLookup(table);
  const hasEntityTags = [...train, ...(dev ?? [])].every((sentence) => sentence.tags.every(isEntityTag));
  const scoreSentences = async (sentences: readonly TaggedSentence[], predict: Predict<TaggerInput>) => {
    const truth = sentences.map((sentence) => sentence.tags);
    const predicted = await decodeTags(
      sentences.map(({ words }) => words),
      { config, table, predict },
    );
    return hasEntityTags ? scoreEntities(truth, predicted).f1 : accuracy(truth.flat(), predicted.flat());
  };

  return {
    ...settings,
    name: "tagger",
    config,
    network: createTaggerNetwork(config),
    examples: train.filter(({ words }) => words.length > 0),
    getSequenceLength: ({ words }) => words.length,
    collateBatch(sentences) {
      const paths = sentences.map((sentence) => sentence.tags.map((tag) => tagIds.get(tag)!));
      return {
        inputs: collateTaggerInputs(
          sentences.map(({ words }) => words),
          findVector,
          config.scale,
        ),
        loss: (ops, scores) => computeTaggingLoss(ops, scores, paths, config),
      };
    },
    validate: dev && ((predict) => scoreSentences(dev, predict)),
  };
}
