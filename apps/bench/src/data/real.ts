import * as datasets from "@xinci/datasets";
import { readTable } from "@xinci/vectors";
import { memoizeLoader, type DataSource } from "./data-source.ts";

const TAGGING_LOADERS = {
  boson: datasets.loadBoson,
  msra: datasets.loadMsra,
  pd1998: datasets.loadPd1998,
  pd2014: datasets.loadPd2014,
};
const DOCUMENT_LOADERS = {
  "thucnews-articles": datasets.loadThucnewsArticles,
  fudan: datasets.loadFudan,
  "fudan-5": (options: datasets.LoadOptions) =>
    datasets.loadFudan({ ...options, classes: datasets.CTE_FUDAN_CLASSES }),
  toutiao: datasets.loadToutiao,
};

export const REAL_DATA: DataSource = {
  loadTable: memoizeLoader(async () => readTable(await datasets.locateReferenceTable())),
  loadDictionaries: memoizeLoader(() =>
    Promise.all([datasets.loadDictionary("csld"), datasets.loadDictionary("moe")]),
  ),
  loadHeldOut: datasets.loadHeldOut,
  loadCaseStudies: datasets.loadCaseStudies,
  streamCorpus: datasets.streamCorpus,
  loadWordPairs: datasets.loadWordPairs,
  loadSynonymSets: datasets.loadCilin,
  loadNeologisms: datasets.loadNeologisms,
  loadDomainGlossary: datasets.loadItGlossaries,
  loadTaggedSentences: (name, sizes) => TAGGING_LOADERS[name]({ sizes }),
  loadDocuments: (name, sizes) => DOCUMENT_LOADERS[name]({ sizes }),
  loadTreebank: datasets.loadTreebank,
  loadXnli: (sizes) => datasets.loadXnli({ sizes }),
  loadQuestionPairs: (name) => (name === "bq" ? datasets.loadBq() : datasets.loadLcqmc()),
};
