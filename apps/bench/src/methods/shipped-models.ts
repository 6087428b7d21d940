import { LARGE_MODEL_PATH, MODEL_PATH } from "@xinci/model-zh";

/** The directories of the pretrained models that xinci ships, by name. Each is a row of the vector quality tables. */
export const SHIPPED_MODELS: Record<string, string> = { default: MODEL_PATH, large: LARGE_MODEL_PATH };
