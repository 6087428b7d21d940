import { stackRows, type FloatArray, type Random, type Tensor } from "@xinci/core";
import type { Batch } from "@xinci/core/train";
import type { Lexicon } from "@xinci/lexicon";
import type { Evidence } from "../candidates/candidate-retriever.ts";
import { stackUnitRows } from "../features/unit-rows.ts";
import type { EvidenceInput, EvidenceOutput } from "../network.ts";
import type { Example } from "./augment-example.ts";
import { computeDenoisedTarget } from "./denoised-target.ts";

/** Relative to the cosine loss. */
const LOSS_WEIGHTS = { denoised: 0.13, target: 0.04, match: 0.05 };
const TEMPERATURE = 0.04;
/** Negatives are random rows. Hard negatives would push a prediction away from the words of its own definition. */
const NEGATIVE_COUNT = 3072;

export interface TrainingItem extends Evidence {
  example: Example;
  /** The rows nearest to the target's row. */
  neighbourRows: readonly number[];
}

/** 1 for a real definition of the headword, 0 for none or a wrong one, and undefined where that is ambiguous. */
function getMatchLabel({ variant, examples = [] }: Example): number | undefined {
  if (variant === "original" || variant === "alias") return 1;
  if (variant === "noDefinition") return Number(examples.length > 0);
  return variant === "misleading" || variant === "placeholder" ? 0 : undefined;
}

/**
 * The weighted sum of four losses: 1 − cosine to the target, InfoNCE for the target, InfoNCE for the denoised
 * target, and the binary cross-entropy of `matchLogit`.
 */
export function createLoss(
  items: readonly TrainingItem[],
  lexicon: Lexicon,
  random: Random,
): Batch<EvidenceInput, EvidenceOutput>["loss"] {
  const { common, dimension } = lexicon;
  const targetRows = items.map(({ example }) => example.row);
  const denoisedTargets = items.map(({ example, neighbourRows, candidates }) =>
    computeDenoisedTarget(example, neighbourRows, candidates, lexicon),
  );
  const negativeRows = new Set(
    Array.from({ length: NEGATIVE_COUNT }, () => common[random.nextInteger(common.length)]),
  );
  const matchLabels = items.map(({ example }) => getMatchLabel(example));

  return (ops, { offset, matchLogit }) => {
    const mean = ops.constant({ shape: [dimension], data: lexicon.mean });
    const predicted = ops.normalise(ops.add(ops.mul(offset, lexicon.centredNorm), mean));
    const computeDotProducts = (vectors: FloatArray) =>
      ops.sum(ops.mul(predicted, ops.constant(vectors)), -1);
    // Subtracting the largest possible cosine keeps the exponentials finite.
    const convertToLogits = (cosines: Tensor) => ops.div(ops.sub(cosines, 1), TEMPERATURE);
    const negativeCosines = ops.rowProducts(
      predicted,
      ops.constant(stackUnitRows(lexicon, [...negativeRows])),
    );
    const negativeMass = ops.sum(ops.exp(convertToLogits(negativeCosines)), -1);
    const computeInfoNce = (cosine: Tensor) => {
      const logit = convertToLogits(cosine);
      return ops.sub(ops.log(ops.add(negativeMass, ops.exp(logit))), logit);
    };

    const targetCosine = computeDotProducts(stackUnitRows(lexicon, targetRows));
    const matchClasses = ops.constant({
      shape: [items.length],
      data: Int32Array.from(matchLabels, (label) => label ?? 0),
    });
    const matchLoss = ops.mul(
      ops.labelCrossEntropy(ops.concat([ops.mul(matchLogit, 0), matchLogit], 1), matchClasses),
      ops.constant(
        stackRows(
          matchLabels.map((label) => [Number(label !== undefined)]),
          1,
        ),
      ),
    );
    const terms = [
      ops.mul(ops.sub(targetCosine, 1), -1),
      ops.mul(computeInfoNce(targetCosine), LOSS_WEIGHTS.target),
      ops.mul(
        computeInfoNce(computeDotProducts(stackRows(denoisedTargets, dimension))),
        LOSS_WEIGHTS.denoised,
      ),
      ops.mul(matchLoss, LOSS_WEIGHTS.match),
    ];
    return ops.mean(terms.reduce((sum, term) => ops.add(sum, term)));
  };
}
