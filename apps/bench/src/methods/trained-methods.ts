import type { CteSettings } from "@xinci/cte-model";

/** A configuration of a registered method. */
export interface TrainedMethod {
  /** The method's name in the registry of `@xinci/method`. */
  method: string;
  /** Overrides of the configuration's options for the method. */
  options?: object;
  /** Overrides of the settings of CTE's first stage. */
  firstStage?: Partial<CteSettings>;
  /** An alternative aggregator, trained on the first stage of the row "CTE". */
  aggregator?: CteSettings["aggregator"]["kind"];
  /** Train on the configuration's `corpusFraction` of the corpus, unless the method's settings give a fraction. */
  readsCorpus?: boolean;
  /** Approximate training time in the default configuration, in seconds. */
  cost: number;
}

export const DEFAULT_METHOD = "evidence (ours)";

/** The rows of the built-in methods, by label. `Plan` adds a row for each externally registered method. */
export const TRAINED_METHODS: Record<string, TrainedMethod> = {
  "character mean": { method: "character-mean", cost: 1 },
  "definition mean": { method: "definition-mean", cost: 1 },
  "A La Carte": { method: "alacarte", cost: 10 },
  "EV-20": { method: "ev20", cost: 60 },
  MIMIC17: { method: "mimic17", cost: 40 },
  CTE: { method: "cte", cost: 120 },
  CTEc: { method: "cte", firstStage: { characters: "cnn" }, cost: 120 },
  "CTE without characters": { method: "cte", firstStage: { characters: "none" }, cost: 120 },
  "CTE without POS": { method: "cte", firstStage: { pos: false }, cost: 120 },
  "CTE without self-attention": { method: "cte", firstStage: { selfAttention: false }, cost: 120 },
  "CTE without forward attention": { method: "cte", firstStage: { forwardAttention: false }, cost: 120 },
  "CTE without the aggregator's CNN": { method: "cte", aggregator: "no-cnn", cost: 40 },
  "l-CTE": { method: "cte", aggregator: "linear", cost: 20 },
  "BERT mean, projection head": { method: "semts", options: { fineTune: false }, cost: 120 },
  "SEMTS-BERT, projection head": { method: "semts", cost: 360 },
  [DEFAULT_METHOD]: { method: "evidence", cost: 400 },
};
