import { buildTrainingSet, Lexicon } from "@xinci/lexicon";
import type { TrainingJob } from "@xinci/method";
import { readFrequentWords } from "@xinci/model-zh";
import { warn } from "@xinci/terminal";
import { readGlossary } from "@xinci/text";
import { readTable } from "@xinci/vectors";

interface TableOptions {
  tableEncoding?: string;
  limit?: number;
}

export interface InputOptions extends TableOptions {
  vectors: string;
  dictionary: string[];
  exclude?: string[];
  encoding?: string;
}

async function loadLexicon(path: string, { tableEncoding, limit }: TableOptions): Promise<Lexicon> {
  const table = await readTable(path, { encoding: tableEncoding, limit, onWarning: warn });
  return Lexicon.from(table, { frequentWords: await readFrequentWords() });
}

export async function readInputs({
  vectors,
  dictionary,
  exclude = [],
  encoding,
  ...tableOptions
}: InputOptions): Promise<Pick<TrainingJob, "set" | "readTrainingSet">> {
  const readGlossaries = async (paths: string[], onWarning?: typeof warn) =>
    (await Promise.all(paths.map((path) => readGlossary(path, { encoding, onWarning })))).flat();
  const entries = await readGlossaries(dictionary, warn);
  const excluded = await readGlossaries(exclude);
  const readSet = async (path: string, excludedEntries: { word: string }[]) =>
    buildTrainingSet(await loadLexicon(path, tableOptions), entries, {
      exclude: excludedEntries.map(({ word }) => word),
    });
  const set = await readSet(vectors, excluded);
  return { set, readTrainingSet: (path) => readSet(path, [...excluded, ...set.validation]) };
}
