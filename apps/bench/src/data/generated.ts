import { Random, splitIntoChunks } from "@xinci/core";
import { AMINO_ACIDS, MEDICINES, RANKING_WORDS, type Splits, type TreebankToken } from "@xinci/datasets";
import { addScaled, dot, norm } from "@xinci/lexicon";
import { readFrequentWords } from "@xinci/model-zh";
import { VectorTable } from "@xinci/vectors";
import { memoizeLoader, type DataSource } from "./data-source.ts";

const TOPIC_COUNT = 4;
const WORD_COUNT = 600;
const DIMENSION = 16;
const HELD_OUT_COUNT = 30;
const NEOLOGISM_COUNT = 8;
const DOMAIN_TERM_COUNT = 16;
const SYNONYM_SET_SIZE = 5;
const SPLIT_SIZES = { train: 48, dev: 16, test: 16 };
const CASE_STUDY_WORDS = [...RANKING_WORDS, ...MEDICINES, ...AMINO_ACIDS.map(({ word }) => word)];

/** A synthetic language. Its words are real, so that the segmenter finds them, and each vector is a topic's centroid plus noise. */
const loadLanguage = memoizeLoader(async () => {
  const frequentWords = (await readFrequentWords())
    .filter((word) => /^\p{Script=Han}{2}$/u.test(word))
    .slice(0, WORD_COUNT);
  // MIMIC17 learns only characters that occur twice outside the case-study words.
  const doubledCharacters = [...CASE_STUDY_WORDS.join("")].map((character) => character.repeat(2));
  const words = [
    ...new Set([...frequentWords.join(""), ...frequentWords, ...doubledCharacters, ...CASE_STUDY_WORDS]),
  ];
  const sampleVector = (streamName: string | number) => {
    const random = new Random("vector", streamName);
    return Float32Array.from({ length: DIMENSION }, () => random.nextNormal());
  };
  const getTopic = (word: string) => words.indexOf(word) % TOPIC_COUNT;
  const values = words.flatMap((word) => [
    ...addScaled(sampleVector(word), sampleVector(getTopic(word)), 1.5),
  ]);
  const wordsByTopic = Array.from({ length: TOPIC_COUNT }, (_, topic) =>
    frequentWords.filter((word) => getTopic(word) === topic),
  );
  const sampleWords = (topic: number, random: Random) =>
    Array.from(
      { length: 4 + random.nextInteger(5) },
      () => wordsByTopic[topic][random.nextInteger(wordsByTopic[topic].length)],
    );
  const sampleSentence = (topic: number, random: Random) => `${sampleWords(topic, random).join("")}。`;
  const createEntry = (word: string) => {
    const random = new Random("entry", word);
    const sampleText = () => sampleSentence(getTopic(word), random);
    return { word, definitions: [sampleText(), sampleText()], examples: [word + sampleText()] };
  };
  return {
    frequentWords,
    wordsByTopic,
    table: VectorTable.from(words, Float32Array.from(values), DIMENSION),
    getTopic,
    sampleWords,
    sampleSentence,
    createEntry,
  };
});

type Language = Awaited<ReturnType<typeof loadLanguage>>;

async function generateSplits<Example>(
  streamName: string,
  generateExample: (language: Language, topic: number, random: Random) => Example,
): Promise<Splits<Example>> {
  const [language, random] = [await loadLanguage(), new Random(streamName)];
  const generateExamples = (count: number) =>
    Array.from({ length: count }, (_, index) => generateExample(language, index % TOPIC_COUNT, random));
  return {
    train: generateExamples(SPLIT_SIZES.train),
    dev: generateExamples(SPLIT_SIZES.dev),
    test: generateExamples(SPLIT_SIZES.test),
  };
}

/** A pair's label is `labels[offset]`, where `offset` is the difference between its two topics. */
function generatePairs<Label>(streamName: string, labels: readonly Label[]) {
  return generateSplits(streamName, ({ sampleSentence }, topic, random) => {
    const offset = random.nextInteger(labels.length);
    return {
      first: sampleSentence(topic, random),
      second: sampleSentence((topic + offset) % TOPIC_COUNT, random),
      label: labels[offset],
    };
  });
}

function generateDependencyTree({ sampleWords }: Language, topic: number, random: Random): TreebankToken[] {
  const subject = {
    relation: topic === 0 ? "nsubj:pass" : "nsubj",
    features: topic === 1 ? ["Number=Plur"] : [],
  };
  return sampleWords(topic, random).map((form, index) => ({
    form,
    original: form,
    pos: "NOUN",
    head: index === 1 ? -1 : 1,
    ...(index === 0 ? subject : { relation: "dep", features: [] }),
  }));
}

/** Synthetic data for the smoke configuration. It requires no data directory and no download. */
export const GENERATED_DATA: DataSource = {
  loadTable: async () => (await loadLanguage()).table,
  async loadDictionaries() {
    const { frequentWords, createEntry } = await loadLanguage();
    return [frequentWords.map(createEntry)];
  },
  async loadHeldOut(split) {
    const { frequentWords, createEntry } = await loadLanguage();
    const start = WORD_COUNT / 2 + (split === "dev" ? 0 : HELD_OUT_COUNT);
    return frequentWords.slice(start, start + HELD_OUT_COUNT).map(createEntry);
  },
  loadCaseStudies: async () => CASE_STUDY_WORDS.map((await loadLanguage()).createEntry),
  async *streamCorpus() {
    const [{ sampleSentence }, random] = [await loadLanguage(), new Random("corpus")];
    yield Array.from(
      { length: 600 },
      (_, index) => sampleSentence(index % TOPIC_COUNT, random) + sampleSentence(index % TOPIC_COUNT, random),
    );
  },
  async loadWordPairs(name) {
    const { frequentWords, table } = await loadLanguage();
    const words = new Random(name).shuffle(frequentWords).slice(0, 40);
    return words.slice(1).map((first, index) => {
      const [a, b] = [table.get(first)!, table.get(words[index])!];
      return { first, second: words[index], score: dot(a, b) / (norm(a) * norm(b)) };
    });
  },
  loadSynonymSets: async () =>
    (await loadLanguage()).wordsByTopic.flatMap((words) => splitIntoChunks(words, SYNONYM_SET_SIZE)),
  async loadNeologisms() {
    const { frequentWords, wordsByTopic, getTopic, createEntry } = await loadLanguage();
    return frequentWords.slice(-NEOLOGISM_COUNT).map((word, index) => ({
      word: `${word}${word}`,
      definitions: createEntry(word).definitions,
      kind: index % 2 === 0 ? "neologism" : "alias",
      related: wordsByTopic[getTopic(word)],
    }));
  },
  async loadDomainGlossary() {
    const { wordsByTopic, createEntry } = await loadLanguage();
    return wordsByTopic[0].slice(-DOMAIN_TERM_COUNT).map(createEntry);
  },
  loadTaggedSentences: (name) =>
    generateSplits(name, ({ sampleWords, getTopic }, topic, random) => {
      const words = random.shuffle([...sampleWords(topic, random), ...sampleWords(0, random)]);
      return { words, tags: words.map((word) => (getTopic(word) === 0 ? "O" : `B-${getTopic(word)}`)) };
    }),
  loadDocuments: (name) =>
    generateSplits(name, ({ sampleSentence }, topic, random) => ({
      text: sampleSentence(topic, random) + sampleSentence(topic, random),
      label: `${topic}`,
    })),
  loadTreebank: () => generateSplits("treebank", generateDependencyTree),
  loadXnli: () => generatePairs("xnli", ["entailment", "neutral", "contradiction"]),
  loadQuestionPairs: (name) => generatePairs(name, [1, 0]),
};
