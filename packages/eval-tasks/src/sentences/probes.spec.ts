import { expect, test } from "vitest";
import { countClasses, deriveProbes } from "./probes.ts";

/** Tokens are form/head/relation/feature. */
const parseSentence = (sentence) =>
  sentence.split(" ").map((token) => {
    const [form, head, relation, ...features] = token.split("/");
    return { form, head: Number(head), relation, features, pos: relation === "punct" ? "PUNCT" : "X" };
  });
const train = [
  "他们/2/nsubjpass/Number=Plur 被/2/auxpass/Voice=Pass 表扬/-1/root 。/2/punct",
  "我/1/nsubj 听说/-1/root 他们/4/nsubjpass/Number=Plur 被/4/auxpass/Voice=Pass 批评/1/ccomp 。/1/punct",
  "下雨/-1/root 。/0/punct",
].map(parseSentence);
const treebank = { train, dev: [], test: [train[2]] };
const getLabels = (probe) => probe.train.map(({ label }) => label);

test("labels length, voice and the subject's number", () => {
  const { Sentence_Len, Voice, SubjNum } = deriveProbes(treebank);
  expect(getLabels(Sentence_Len)).toEqual(["short", "long", "short"]);
  expect(getLabels(Voice)).toEqual(["passive", "passive", "active"]);
  expect(getLabels(SubjNum)).toEqual(["plural", "plural"]);
  expect(countClasses(Voice)).toEqual({
    active: { train: 1, dev: 0, test: 1 },
    passive: { train: 2, dev: 0, test: 0 },
  });
});

test("labels by the main clause with mainClauseOnly", () => {
  const { Voice, SubjNum } = deriveProbes(treebank, { mainClauseOnly: true });
  expect(getLabels(Voice)).toEqual(["passive", "active", "active"]);
  expect(getLabels(SubjNum)).toEqual(["plural", "singular"]);
});

test("BShift pairs each sentence with one swap of adjacent words, never of punctuation", () => {
  const shifted = new Set();
  for (let seed = 0; seed < 20; seed++) {
    const { BShift } = deriveProbes(treebank, { seed });
    expect(getLabels(BShift)).toEqual(["intact", "shifted", "intact", "shifted"]);
    shifted.add(BShift.train[1].text);
  }
  expect(shifted).toEqual(new Set(["被他们表扬。", "他们表扬被。"]));
});
