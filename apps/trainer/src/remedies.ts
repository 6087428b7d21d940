import type { Remedies } from "@xinci/terminal";

const ENCODING_REMEDY = "Use --encoding with gbk, gb18030 or big5, for example.";
const LIMIT_REMEDY = "Read only the table's first N words with --limit N.";

/** The flags that resolve the libraries' errors, by error code. */
export const REMEDIES: Remedies = {
  BACKBONE_VOCABULARY: "Choose the model with --backbone.",
  CORPUS_ENCODING: ENCODING_REMEDY,
  FINE_TUNING_TEXT_TOO_SMALL: "Add text with --corpus.",
  GLOSSARY_ENCODING: ENCODING_REMEDY,
  GLOSSARY_ENCODING_IS_UTF8: "Omit --encoding; the table's encoding is set by --table-encoding.",
  OUT_OF_MEMORY: LIMIT_REMEDY,
  OUTPUT_NOT_EMPTY: "Or replace the model in it with --force.",
  TABLE_ENCODING: ({ details }) => `Use --table-encoding ${details.detectedEncoding ?? "NAME"}.`,
  TABLE_MODEL_TOO_LARGE: "Lower --dimension, or raise --min-count.",
  TABLE_TOO_LARGE: LIMIT_REMEDY,
  TRAINING_DIVERGED: ({ details }) =>
    details.rate === undefined ? undefined : "Set the learning rate with --rate.",
  VOCABULARY_SIZE: "Set the minimum count with --min-count.",
};
