import {
  applyBertLayerNorm,
  encodeSentences,
  encodeTokens,
  PACKED_INPUTS,
  TOKEN_EMBEDDINGS,
  type BertBatch,
  type BertConfig,
} from "@xinci/bert";
import { dense, type Network, type Ops, type Tensor } from "@xinci/core";

type Inputs = Record<string, Tensor>;

/** A step encodes two batches, whose inputs need different names. */
export function prefixInputNames<Value>(
  prefix: string,
  record: Record<string, Value>,
): Record<string, Value> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [`${prefix}.${name}`, value]));
}

function selectBatch(prefix: string, inputs: Inputs): BertBatch {
  return Object.fromEntries(
    Object.keys(PACKED_INPUTS).map((name) => [name, inputs[`${prefix}.${name}`]]),
  ) as BertBatch;
}

function declareIntVectors(size: string, ...names: string[]): Network["inputs"] {
  return Object.fromEntries(names.map((name) => [name, { type: "int", shape: [size] }]));
}

const FINAL_WORD_INPUTS = {
  ...prefixInputNames("prefixes", PACKED_INPUTS),
  ...declareIntVectors("examples", "longer", "shorter", "finalWords"),
};
const PAIR_INPUTS = {
  ...prefixInputNames("pairs", PACKED_INPUTS),
  ...declareIntVectors("pairs", "clsIndices", "nextSentenceLabels"),
  ...declareIntVectors("masks", "maskedIndices", "maskedWords"),
};

/** A dense layer, then logits from the tied token embeddings, as in BERT's masked-word head. */
function predictWords(ops: Ops, head: string, x: Tensor, config: BertConfig): Tensor {
  const { hiddenSize, vocabularySize } = config;
  const features = ops.gelu(dense(ops, `${head}.transform.dense`, x, { from: hiddenSize, to: hiddenSize }));
  const embeddings = ops.parameter(TOKEN_EMBEDDINGS, [vocabularySize, hiddenSize], { fill: 0 });
  const logits = ops.rowProducts(
    applyBertLayerNorm(ops, `${head}.transform.LayerNorm`, features, config),
    embeddings,
  );
  return ops.add(logits, ops.parameter(`${head}.bias`, [vocabularySize], { fill: 0 }));
}

/** Figure 5. */
function predictFinalWords(ops: Ops, config: BertConfig, inputs: Inputs): Tensor {
  const semantics = encodeSentences(ops, config, "attention", selectBatch("prefixes", inputs));
  const difference = ops.sub(ops.gather(semantics, inputs.longer), ops.gather(semantics, inputs.shorter)); // eq. 2
  return predictWords(ops, "final_word", difference, config);
}

/** The logits of Final Word Prediction: [examples, vocabulary]. */
export function createFinalWordNetwork(config: BertConfig): Network {
  return { inputs: FINAL_WORD_INPUTS, forward: (ops, inputs) => predictFinalWords(ops, config, inputs) };
}

/** Figure 4. Its output is the loss of equation 4. */
export function createJointNetwork(config: BertConfig): Network {
  const { hiddenSize } = config;
  return {
    inputs: { ...FINAL_WORD_INPUTS, ...PAIR_INPUTS },
    forward(ops, inputs) {
      const computeMeanLoss = (logits: Tensor, labels: Tensor) =>
        ops.average(ops.labelCrossEntropy(logits, labels), 0);
      // Equation 3 as printed has no logarithm. This is the cross-entropy, as for the other two tasks.
      const finalWordLoss = computeMeanLoss(predictFinalWords(ops, config, inputs), inputs.finalWords);

      const states = encodeTokens(ops, config, selectBatch("pairs", inputs)).at(-1)!;
      const pooled = ops.tanh(
        dense(ops, "pooler.dense", ops.gather(states, inputs.clsIndices), {
          from: hiddenSize,
          to: hiddenSize,
        }),
      );
      const nextSentenceLoss = computeMeanLoss(
        dense(ops, "cls.seq_relationship", pooled, { from: hiddenSize, to: 2 }),
        inputs.nextSentenceLabels,
      );
      const maskedWordLoss = computeMeanLoss(
        predictWords(ops, "cls.predictions", ops.gather(states, inputs.maskedIndices), config),
        inputs.maskedWords,
      );
      return ops.add(ops.add(finalWordLoss, nextSentenceLoss), maskedWordLoss);
    },
  };
}
