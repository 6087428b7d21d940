import { setImmediate } from "node:timers/promises";
import { ModelFolder, splitIntoChunks } from "@xinci/core";
import { XinciError } from "@xinci/io";
import { Lexicon, readLexicon, type Encoder, type LexiconFile } from "@xinci/lexicon";
import { loadMethod, type BindEncoder, type LoadMethodOptions } from "@xinci/method";
import { LARGE_MODEL_PATH, MODEL_PATH, readFrequentWords, TABLE_PATH } from "@xinci/model-zh";
import { cleanEntries, foldScript, type GlossaryEntry } from "@xinci/text";
import {
  nearestInStream,
  type Neighbour,
  type ReadOptions,
  type TableSource,
  type VectorTable,
} from "@xinci/vectors";
import { attachAliases, expandAliases } from "./aliases.ts";
import { measureCrowding } from "./crowding.ts";
import { embedGlossaries, type EmbedOptions } from "./embed-glossaries.ts";
import { entriesFor } from "./entries-for.ts";
import { scoreGeometry, scoreWords, type GeometryScores, type Scores } from "./evaluation.ts";
import { ExtensionPlan } from "./extension-plan.ts";
import { createWordNotFoundError } from "./similar-in-table.ts";
import { SpellingIndex } from "./spelling-match.ts";
import { createExtendedSource, createTableSource, type WordVector } from "./word-vectors.ts";

export interface LoadOptions extends ReadOptions {
  /** A table or its path. The default is the built-in table. */
  vectors?: string | VectorTable;
  /** "large", or a model directory. The default is the built-in weights. */
  model?: string;
  /** A directory or hub id to load instead of the pretrained encoder that the model names. */
  backbone?: string;
  /** Reports the download of the pretrained encoder. */
  onModelProgress?: LoadMethodOptions["onProgress"];
  /**
   * Loads only the rows of a large table that these entries need, and streams the others for searches and writes.
   * The results are the same, but the embedder then rejects other entries and `evaluate`.
   */
  glossary?: readonly GlossaryEntry[];
}

export interface Embedding {
  /** One for each entry, in glossary order. */
  vectors: WordVector[];
  /** The words for which the table has no evidence. */
  skipped: string[];
  /** Only the new vectors, each followed by a row for each of its aliases; for `writeTable`. */
  table: TableSource;
}

export interface ExtendOptions extends EmbedOptions {
  /** Also replaces the vectors of known words whose frequency rank is greater than this. */
  replaceBeyond?: number;
}

export interface Extension {
  /** The existing rows in their order, followed by the added rows; for `writeTable`. */
  table: TableSource;
  /** The inferred vectors, in glossary order. */
  vectors: WordVector[];
  /** The added and replaced rows of `table`, including aliases and copies of existing rows. */
  rows: WordVector[];
  added: string[];
  replaced: string[];
  /** The words and aliases whose existing rows are unchanged. */
  kept: string[];
  skipped: string[];
}

export interface SimilarOptions {
  k?: number;
  /** Texts that define the word. They take precedence over its vector in the table. */
  definitions?: string[];
  /** Entries that may define the word, or terms that occur in its definitions. */
  glossary?: readonly GlossaryEntry[];
}

/** The scores of the glossary words that the table has. */
export interface Evaluation extends Scores, GeometryScores {
  /** The number of scored words that were training targets of the model. They bias the scores upwards. */
  trainedOn: number;
  /** Scored words that have no inferred vector, and therefore score zero. */
  skipped: string[];
  /** Words that the table lacks. They have no true vector and are not scored. */
  missing: string[];
}

const QUERIES_PER_BATCH = 256;
/** A streamed table is read once for this many queries. */
const QUERIES_PER_PASS = 4096;
const CROWDING_SAMPLE_SIZE = 200;

/** Infers vectors for out-of-vocabulary words in the space of one table. */
export class Embedder {
  readonly #file: LexiconFile;
  readonly #lexicon: Lexicon;
  readonly #spellingIndex: SpellingIndex;
  readonly #model: ModelFolder;
  readonly #bindEncoder: BindEncoder;
  #encoder: Encoder | undefined;

  private constructor(file: LexiconFile, model: ModelFolder, bindEncoder: BindEncoder) {
    this.#file = file;
    this.#lexicon = file.lexicon;
    this.#spellingIndex = new SpellingIndex(file.lexicon);
    this.#model = model;
    this.#bindEncoder = bindEncoder;
  }

  static async load({
    vectors = TABLE_PATH,
    model = MODEL_PATH,
    backbone,
    onModelProgress,
    glossary,
    ...options
  }: LoadOptions = {}): Promise<Embedder> {
    const modelDirectory = await ModelFolder.open(model === "large" ? LARGE_MODEL_PATH : model);
    // The built-in table is already in the order of this list.
    const frequentWords = vectors === TABLE_PATH ? [] : await readFrequentWords();
    const [file, bindEncoder] = await Promise.all([
      typeof vectors === "string"
        ? readLexicon(vectors, {
            ...options,
            frequentWords,
            glossary: glossary && cleanEntries(glossary),
          })
        : { lexicon: Lexicon.from(vectors, { frequentWords }), fullTable: vectors, coversEntry: () => true },
      loadMethod(modelDirectory, { backbone, onProgress: onModelProgress }),
    ]);
    if (!file.lexicon.sorted) {
      options.onWarning?.(
        "the table is not sorted by frequency, so its words' ranks are estimated from general Chinese",
      );
    }
    return new Embedder(file, modelDirectory, bindEncoder);
  }

  /** The rows in memory: all rows, unless a large table was loaded for one glossary. */
  get table(): VectorTable {
    return this.#lexicon.table;
  }

  /** All rows. Those that `table` lacks are read from the file on each use. */
  get fullTable(): TableSource {
    return this.#file.fullTable;
  }

  /** The row index in `table` of the closest spelling of `word`, or -1. Script, letter case and `_` for a space may differ. */
  rowOf(word: string): number {
    return this.#spellingIndex.findRowIndex(word);
  }

  /** Infers a vector for each entry from its texts, even if the table has its word. */
  async embed(glossary: readonly GlossaryEntry[], options: EmbedOptions = {}): Promise<Embedding> {
    return (await this.embedEach([glossary], options))[0];
  }

  /** `embed` for each glossary, in shared batches. The terms of one glossary never affect another. */
  async embedEach(
    glossaries: readonly (readonly GlossaryEntry[])[],
    options: EmbedOptions = {},
  ): Promise<Embedding[]> {
    const validatedGlossaries = glossaries.map((glossary) => this.#validateEntries(glossary));
    return this.#embedWithLexicon(validatedGlossaries, this.#lexicon, options);
  }

  /** Returns the table with the glossary's words and aliases added. The embedder's own table is not modified. */
  async extend(
    glossary: readonly GlossaryEntry[],
    { replaceBeyond = Infinity, ...options }: ExtendOptions = {},
  ): Promise<Extension> {
    const lexicon = this.#lexicon;
    const plan = new ExtensionPlan(this.#validateEntries(glossary), lexicon, replaceBeyond);
    const hiddenWords = [...plan.wordsToInfer].filter((word) => lexicon.rowOf(word) >= 0);
    const [embedding] = await this.#embedWithLexicon(
      [plan.entriesToEmbed],
      hiddenWords.length > 0 ? lexicon.without(hiddenWords) : lexicon,
      options,
    );
    const vectors = embedding.vectors.filter(({ word }) => plan.wordsToInfer.has(word));
    const { addedRows, replacedRows, replacedWords } = plan.collectRows(vectors);
    return {
      table: createExtendedSource(this.fullTable, { added: addedRows, replaced: replacedRows }),
      vectors,
      rows: [...addedRows, ...replacedRows],
      added: addedRows.map(({ word }) => word),
      replaced: replacedWords,
      kept: plan.keptWords,
      skipped: embedding.skipped.filter((word) => plan.wordsToInfer.has(word)),
    };
  }

  /**
   * The fraction of a new vector's ten nearest neighbours that are other members of `vectors`. It is estimated from
   * at most 200 of them and from the rows in memory, so it never reads a streamed table.
   */
  estimateCrowding(vectors: readonly WordVector[]): Promise<number> {
    const replacedWords = new Set(vectors.map(({ word }) => this.#getTableSpelling(word)));
    return measureCrowding(this.table, vectors, { replacedWords, sampleSize: CROWDING_SAMPLE_SIZE });
  }

  /** Yields each of `rows` with its nearest words in the full table, excluding its own word. */
  async *nearest(
    rows: readonly WordVector[],
    { k }: { k?: number } = {},
  ): AsyncGenerator<[WordVector, Neighbour[]]> {
    const isStreamed = this.fullTable !== this.table;
    for (const batch of splitIntoChunks(rows, isStreamed ? QUERIES_PER_PASS : QUERIES_PER_BATCH)) {
      const vectors = batch.map(({ vector }) => vector);
      const exclude = batch.map(({ word }) => this.#getTableSpelling(word));
      const neighbourLists = isStreamed
        ? await nearestInStream(this.fullTable.blocks(), vectors, { k, exclude })
        : this.table.nearestBatch(vectors, { k, exclude });
      for (const [index, row] of batch.entries()) yield [row, neighbourLists[index]];
      await setImmediate();
    }
  }

  /** The table's words nearest to `word`: by its definitions or examples if it has any, or else by its row. */
  async similar(
    word: string,
    { k = 10, definitions = [], glossary = [] }: SimilarOptions = {},
  ): Promise<Neighbour[]> {
    const entries = this.#validateEntries(entriesFor({ word, definitions }, glossary));
    const [query] = entries;
    const hasText = query.definitions.length > 0 || query.examples !== undefined;
    const row = hasText ? await this.#embedFirstEntry(entries) : this.#getRow(query.word);
    const { value } = await this.nearest([row], { k }).next();
    return value[1];
  }

  /** Hides the glossary's words from the table, embeds them, and compares the results with the hidden vectors. */
  async evaluate(glossary: readonly GlossaryEntry[], options: EmbedOptions = {}): Promise<Evaluation> {
    if (this.fullTable !== this.table) {
      throw new XinciError(
        "TABLE_NOT_IN_MEMORY",
        "Evaluation requires every row of the table in memory. Load the table without a glossary.",
      );
    }
    const lexicon = this.#lexicon;
    const entries = cleanEntries(glossary);
    const isKnown = (word: string) => lexicon.rowOf(word) >= 0;
    const words = entries.map(({ word }) => word);
    const knownWords = words.filter(isKnown);
    if (knownWords.length === 0) {
      throw new XinciError(
        "NO_KNOWN_WORDS",
        `The table has none of the glossary's ${words.length} words, so there is no true vector to compare with. Evaluate on words that it has.`,
        { details: { wordCount: words.length } },
      );
    }
    const [{ vectors, skipped }] = await this.#embedWithLexicon(
      [entries],
      lexicon.without(knownWords),
      options,
    );
    const trainingTargets = new Set((await this.#model.targets()).map((word) => foldScript(word)));
    return {
      ...(await scoreWords(lexicon, knownWords, vectors)),
      ...(await scoreGeometry(lexicon, vectors)),
      trainedOn: knownWords.filter((word) => trainingTargets.has(foldScript(word))).length,
      skipped: skipped.filter(isKnown),
      missing: words.filter((word) => !isKnown(word)),
    };
  }

  /** The table's spelling of `word` in either script, or else `word`. */
  #getTableSpelling(word: string): string {
    return this.table.words[this.#lexicon.rowOf(word)] ?? word;
  }

  #getRow(word: string): WordVector {
    const rowIndex = this.rowOf(word);
    if (rowIndex < 0) throw createWordNotFoundError(word);
    return { word: this.table.words[rowIndex], vector: this.table.row(rowIndex) };
  }

  async #embedFirstEntry(entries: readonly GlossaryEntry[]): Promise<WordVector> {
    const [{ word }] = entries;
    const { vectors } = await this.embed(entries);
    if (vectors[0]?.word === word) return vectors[0];
    throw new XinciError(
      "NO_EVIDENCE",
      `The table has no evidence for ${word}: none of its characters and no word of its definition. Define it in more frequent words.`,
      { details: { word } },
    );
  }

  #validateEntries(glossary: readonly GlossaryEntry[]): GlossaryEntry[] {
    const entries = cleanEntries(glossary);
    const unloadedEntry = entries.find((entry) => !this.#file.coversEntry(entry));
    if (!unloadedEntry) return entries;
    throw new XinciError(
      "ENTRY_NOT_LOADED",
      `The table was loaded for a glossary that lacks this entry of ${unloadedEntry.word}. Load it with that entry, or without a glossary.`,
      { details: { word: unloadedEntry.word } },
    );
  }

  async #embedWithLexicon(
    glossaries: readonly GlossaryEntry[][],
    lexicon: Lexicon,
    options: EmbedOptions,
  ): Promise<Embedding[]> {
    const encode =
      lexicon === this.#lexicon ? (this.#encoder ??= this.#bindEncoder(lexicon)) : this.#bindEncoder(lexicon);
    const results = await embedGlossaries(glossaries, { lexicon, encode }, options);
    return results.map((rows, glossaryIndex) => {
      const entries = glossaries[glossaryIndex];
      const vectors = rows.filter((row) => row !== undefined);
      attachAliases(vectors, entries);
      return {
        vectors,
        skipped: entries.filter((_, index) => !rows[index]).map(({ word }) => word),
        table: createTableSource(expandAliases(vectors), lexicon.dimension),
      };
    });
  }
}
