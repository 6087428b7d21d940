import { AMINO_ACIDS, MEDICINES } from "@xinci/datasets";
import { inferVectors, projectTsne, relativeDistances } from "@xinci/eval-tasks";
import type { GlossaryEntry } from "@xinci/text";
import type { DataSource } from "../data/data-source.ts";
import { getDataSource, type DataRef } from "../data/data-ref.ts";
import { openEncoder, type EncoderRef } from "../methods/sentence-encoders.ts";
import { openMethod, type MethodRef } from "../methods/word-methods.ts";
import { roundScore } from "../statistics/numbers.ts";
import { defineJob } from "./define-job.ts";
import type { MethodParams } from "./words.ts";

/** General words are sampled at equal intervals from the more frequent half of the table. */
const GENERAL_WORD_COUNT = 150;
const PLOTTED_NEIGHBOUR_COUNT = 2;
const BACKGROUND_WORD_COUNT = 200;

async function loadCaseEntries(data: DataSource, words: readonly string[]): Promise<GlossaryEntry[]> {
  const cases = await data.loadCaseStudies();
  return words.map((word) => ({
    word,
    definitions: cases.find((entry) => entry.word === word)!.definitions,
  }));
}

async function projectWords(words: readonly string[], vectors: readonly Float32Array[]) {
  const points = await projectTsne(vectors);
  return points.map(({ x, y }, index) => ({ word: words[index], x: roundScore(x), y: roundScore(y) }));
}

/** For each vector, the ratio of its mean intra-class distance to its mean inter-class distance. Below 1, the classes separate. */
function computeDistanceRatios(vectors: readonly Float32Array[], classLabels: readonly boolean[]): number[] {
  return vectors.map((vector, vectorIndex) => {
    const computeMeanDistance = (classLabel: boolean) =>
      relativeDistances(
        [vector, vector],
        vectors.filter((_, index) => index !== vectorIndex && classLabels[index] === classLabel),
      ).between;
    return roundScore(
      computeMeanDistance(classLabels[vectorIndex]) / computeMeanDistance(!classLabels[vectorIndex]),
    );
  });
}

export const projectAminoAcids = defineJob(
  "place amino acids",
  1,
  async (params: MethodParams, { needs }) => {
    const data = getDataSource(params.data);
    const [table, acids] = [await data.loadTable(), AMINO_ACIDS.map(({ word }) => word)];
    const backgroundEntries = (await data.loadHeldOut("test")).slice(0, BACKGROUND_WORD_COUNT);
    const entries = [...(await loadCaseEntries(data, acids)), ...backgroundEntries];
    const inferred = await inferVectors(await openMethod(params.method, needs), entries, table);
    const skippedWord = acids.find((_, index) => !inferred[index]);
    if (skippedWord) throw new Error(`The method returned no vector for ${skippedWord}.`);
    const allVectors = inferred.filter((vector) => vector !== undefined);
    const vectors = allVectors.slice(0, acids.length);

    const generalWords = Array.from(
      { length: GENERAL_WORD_COUNT },
      (_, index) => table.words[Math.floor(((index + 1) * table.size) / 2 / GENERAL_WORD_COUNT)],
    );
    const nearestWords = table
      .nearestBatch(vectors, { k: acids.length + PLOTTED_NEIGHBOUR_COUNT })
      .flatMap((neighbours) =>
        neighbours
          .map(({ word }) => word)
          .filter((word) => !acids.includes(word))
          .slice(0, PLOTTED_NEIGHBOUR_COUNT),
      );
    const knownWords = [...new Set([...nearestWords, ...generalWords])];
    return {
      amongOthers: await projectWords(
        [...acids, ...knownWords],
        [...vectors, ...knownWords.map((word) => table.get(word)!)],
      ),
      neighbours: [...new Set(nearestWords)],
      alone: await projectWords(acids, vectors),
      general: computeDistanceRatios(
        allVectors,
        allVectors.map((_, index) => index < acids.length),
      ).slice(0, acids.length),
      hydrophilic: computeDistanceRatios(
        vectors,
        AMINO_ACIDS.map(({ hydrophilic }) => hydrophilic),
      ),
      essential: computeDistanceRatios(
        vectors,
        AMINO_ACIDS.map(({ essential }) => essential),
      ),
    };
  },
);

/** Uses the vectors of `method`, the raw vectors of `encoder`, or the table's vectors if neither is given. */
export const computeMedicineDistances = defineJob(
  "gather medicines",
  1,
  async (
    { method, encoder, ...params }: { data: DataRef; method?: MethodRef; encoder?: EncoderRef },
    { needs },
  ) => {
    const data = getDataSource(params.data);
    const table = await data.loadTable();
    const entries = [
      ...(await loadCaseEntries(data, MEDICINES)),
      ...(await data.loadHeldOut("test")).slice(0, BACKGROUND_WORD_COUNT),
    ];
    const vectors = encoder
      ? await (
          await openEncoder(encoder, needs)
        ).encode(entries.map(({ definitions }) => definitions.join("")))
      : method
        ? await inferVectors(await openMethod(method, needs), entries, table)
        : entries.map(({ word }) => table.get(word));
    const [group, background] = [vectors.slice(0, MEDICINES.length), vectors.slice(MEDICINES.length)].map(
      (part) => part.filter((vector) => vector !== undefined),
    );
    const { matrix } = relativeDistances(group, background);
    return {
      words: MEDICINES.filter((_, index) => vectors[index]),
      matrix: matrix.map((row) => row.map(roundScore)),
    };
  },
);
