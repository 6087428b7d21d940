// A synthetic language for the tests of trainable methods, small enough to learn in seconds.
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ModelFolder, Random } from "@xinci/core";
import { saveModel } from "@xinci/core/train";
import { buildTrainingSet, dot, Lexicon, Vocabulary, scaleToNorm } from "@xinci/lexicon";
import { VectorTable } from "@xinci/vectors";

const TOPICS = [
  "江河湖海溪泉",
  "松柏桃柳梅竹",
  "牛羊狗猫兔鼠",
  "刀枪弓箭盾矛",
  "米茶酒糖盐醋",
  "琴笛鼓箫歌舞",
];

/**
 * A word is two characters of one topic. Its vector is the topic's plus its characters' plus noise, and its
 * definitions list other words of the topic. Every sixth word is held out.
 */
export function createToyLanguage({ seed = 1, dimension = 16 } = {}) {
  const random = new Random("toy", seed);
  const sampleVector = (/** @type {number} */ standardDeviation) =>
    Float32Array.from({ length: dimension }, () => standardDeviation * random.nextNormal());
  const rows = TOPICS.flatMap((characters) => {
    const centre = sampleVector(1);
    const parts = [...characters].map((word) => ({ word, vector: sampleVector(0.5) }));
    const pairs = parts.flatMap((a) => parts.filter((b) => a !== b).map((b) => [a, b]));
    return [...parts.map((part) => [part]), ...pairs].map((spelling) => ({
      word: spelling.map(({ word }) => word).join(""),
      characters,
      vector: sampleVector(0.2).map((noise, index) =>
        spelling.reduce((sum, { vector }) => sum + vector[index], noise + centre[index]),
      ),
    }));
  });
  const words = rows.map(({ word }) => word);
  const table = VectorTable.from(
    words,
    Float32Array.from(rows.flatMap(({ vector }) => [...vector])),
    dimension,
  );

  const entries = rows
    .filter(({ word }) => word.length === 2)
    .map(({ word, characters }, index) => {
      const related = rows
        .filter((row) => row.characters === characters && row.word !== word)
        .map((row) => row.word);
      const createDefinition = () =>
        `${random
          .shuffle(related)
          .slice(0, 2 + random.nextInteger(3))
          .join("，")}。`;
      return { word, definitions: Array.from({ length: 1 + (index % 5) }, createDefinition) };
    });
  const heldOut = entries.filter((_, index) => index % 6 === 0);
  const set = buildTrainingSet(Lexicon.from(table), entries, { exclude: heldOut.map(({ word }) => word) });
  const vocabulary = new Vocabulary(set.lexicon);

  /**
   * The mean cosine of the held-out words' predicted vectors to their true ones.
   * @param {import("@xinci/lexicon").Encoder} encode
   */
  async function scoreEncoder(encode) {
    const predictions = await encode(heldOut, vocabulary);
    const cosines = heldOut.map(({ word }, index) =>
      predictions[index]
        ? dot(scaleToNorm(predictions[index].vector), scaleToNorm(table.row(table.indexOf(word))))
        : 0,
    );
    return cosines.reduce((sum, cosine) => sum + cosine) / cosines.length;
  }
  return { table, entries, heldOut, set, vocabulary, scoreEncoder };
}

/**
 * Saves a model, and loads it from the saved directory.
 * @template Loaded
 * @param {import("@xinci/core/train").TrainedModel} model
 * @param {(directory: ModelFolder) => Promise<Loaded>} load
 */
export async function saveAndLoadModel(model, load) {
  using directory = mkdtempDisposableSync(join(tmpdir(), "xinci-"));
  await saveModel(directory.path, model);
  return await load(await ModelFolder.open(directory.path));
}
