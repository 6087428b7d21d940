import type { MethodDefinition } from "@xinci/method";
import { z } from "zod";
import { loadModel } from "./load-model.ts";
import { meanModel } from "./means.ts";

const COMMON_FIELDS = { version: 1, options: z.object({}), load: loadModel };
const CORPUS_DESCRIPTION = "plain text, whose sentences are used as contexts in addition to the definitions";

const importTrainers = () => import("../train.ts");

export const methods: MethodDefinition[] = [
  {
    ...COMMON_FIELDS,
    name: "mimic17",
    description: "MIMIC17, which reads only a word's characters",
    train: async ({ set, run }) => (await importTrainers()).trainMimic17(set, run),
  },
  {
    ...COMMON_FIELDS,
    name: "ev20",
    description: "EV-20, which adds context clues to subwords",
    corpusDescription: CORPUS_DESCRIPTION,
    train: async ({ set, run, openCorpus }) =>
      (await importTrainers()).trainEv20(set, run, { corpus: openCorpus?.() }),
  },
  {
    ...COMMON_FIELDS,
    name: "alacarte",
    description: "A La Carte, a linear map from the mean of the context",
    corpusDescription: CORPUS_DESCRIPTION,
    train: async ({ set, run, openCorpus }) =>
      (await importTrainers()).trainAlacarte(set, run, { corpus: openCorpus?.() }),
  },
  {
    ...COMMON_FIELDS,
    name: "character-mean",
    description: "the mean of a word's characters, which has no parameters",
    requiresTensorFlow: false,
    train: async () => meanModel("character-mean"),
  },
  {
    ...COMMON_FIELDS,
    name: "definition-mean",
    description: "the mean of a definition's words, which has no parameters",
    requiresTensorFlow: false,
    train: async () => meanModel("definition-mean"),
  },
];
