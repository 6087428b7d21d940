import { z } from "zod";

export interface BertConfig {
  vocabularySize: number;
  hiddenSize: number;
  layerCount: number;
  headCount: number;
  intermediateSize: number;
  /** The longest sequence that the position embeddings cover. */
  maxPositions: number;
  /** The row of the position embeddings that the first token uses: 0 in BERT, 2 in RoBERTa. */
  positionOffset: number;
  /** The number of token type embeddings. RoBERTa has one, which both texts of a pair use. */
  segmentCount: number;
  layerNormEpsilon: number;
  /** The dropout rate in training. Default: 0. */
  dropout?: number;
}

const MODEL_TYPES = ["bert", "roberta", "xlm-roberta"] as const;

const size = z.int().positive();
const requireLiteral = (value: string) => z.literal(value, `only "${value}" is supported`).default(value);

/** Parses config.json. The defaults are those of transformers' `BertConfig`. */
export const bertConfigSchema = z
  .object({
    model_type: z.enum(MODEL_TYPES, `only ${MODEL_TYPES.join(", ")} are supported`).default("bert"),
    hidden_act: requireLiteral("gelu"),
    position_embedding_type: requireLiteral("absolute"),
    vocab_size: size,
    hidden_size: size,
    num_hidden_layers: size,
    num_attention_heads: size,
    intermediate_size: size,
    max_position_embeddings: size.default(512),
    type_vocab_size: size.default(2),
    layer_norm_eps: z.number().positive().default(1e-12),
    pad_token_id: z.int().nullish(),
  })
  .refine((json) => json.hidden_size % json.num_attention_heads === 0, {
    path: ["num_attention_heads"],
    error: "it does not divide hidden_size",
  })
  .transform((json): BertConfig => {
    const positionOffset = json.model_type === "bert" ? 0 : (json.pad_token_id ?? 1) + 1;
    return {
      vocabularySize: json.vocab_size,
      hiddenSize: json.hidden_size,
      layerCount: json.num_hidden_layers,
      headCount: json.num_attention_heads,
      intermediateSize: json.intermediate_size,
      maxPositions: json.max_position_embeddings - positionOffset,
      positionOffset,
      segmentCount: json.type_vocab_size,
      layerNormEpsilon: json.layer_norm_eps,
    };
  });
