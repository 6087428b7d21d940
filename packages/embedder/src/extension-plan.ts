import type { Lexicon } from "@xinci/lexicon";
import { foldScript, type GlossaryEntry } from "@xinci/text";
import { replaceSpacesWithUnderscores } from "@xinci/vectors";
import { listGlossaryWords, resolveAliases } from "./aliases.ts";
import { renameRow, type WordVector } from "./word-vectors.ts";

/** Decides, for each word and alias of a glossary, whether its row is kept, copied from another row or inferred. */
export class ExtensionPlan {
  /** The words and aliases whose rows stay unchanged. */
  readonly keptWords: string[];
  readonly wordsToInfer: ReadonlySet<string>;
  /** The entries of `wordsToInfer`, and those with an unknown alias, which other definitions may use as evidence. */
  readonly entriesToEmbed: GlossaryEntry[];
  readonly #entries: readonly GlossaryEntry[];
  readonly #lexicon: Lexicon;
  readonly #maxKeptRank: number;

  constructor(entries: readonly GlossaryEntry[], lexicon: Lexicon, maxKeptRank: number) {
    [this.#entries, this.#lexicon, this.#maxKeptRank] = [entries, lexicon, maxKeptRank];
    this.keptWords = listGlossaryWords(entries).filter((word) => this.#isKept(this.#findRowIndex(word)));
    this.wordsToInfer = new Set(
      entries.map(({ word }) => word).filter((word) => !this.#findKeptVector(word)),
    );
    this.entriesToEmbed = entries.filter(
      ({ word, aliases = [] }) =>
        this.wordsToInfer.has(word) || aliases.some((alias) => lexicon.rowOf(alias) < 0),
    );
  }

  /** The rows to append, and the rows to replace under the table's spelling, each in glossary order. */
  collectRows(inferredVectors: readonly WordVector[]): {
    addedRows: WordVector[];
    replacedRows: WordVector[];
    replacedWords: string[];
  } {
    const inferred = new Map(inferredVectors.map((row) => [row.word, row]));
    const findVector = (word: string) => inferred.get(word) ?? this.#findKeptVector(word);
    const aliasTargets = resolveAliases(this.#entries, (word) => findVector(word) !== undefined);
    const addedRows: WordVector[] = [];
    const replacedRows = new Map<number, WordVector>();
    const replacedWords: string[] = [];
    for (const word of listGlossaryWords(this.#entries)) {
      const rowIndex = this.#findRowIndex(word);
      const source = findVector(word) ?? findVector(aliasTargets.get(word) ?? word);
      if (!source || this.#isKept(rowIndex) || replacedRows.has(rowIndex)) continue;
      if (rowIndex < 0) {
        addedRows.push(renameRow(source, word));
      } else {
        replacedRows.set(rowIndex, renameRow(source, this.#lexicon.table.words[rowIndex]));
        replacedWords.push(word);
      }
    }
    return { addedRows, replacedRows: [...replacedRows.values()], replacedWords };
  }

  /** word2vec formats store a word's spaces as underscores. */
  #findRowIndex(word: string): number {
    const { table } = this.#lexicon;
    return table.indexOf(table.has(word) ? word : replaceSpacesWithUnderscores(word));
  }

  #isKept(rowIndex: number): boolean {
    return rowIndex >= 0 && this.#lexicon.ranks[rowIndex] <= this.#maxKeptRank;
  }

  /** The kept row of `word`, or else of its spelling in the other script. */
  #findKeptVector(word: string): WordVector | undefined {
    const rowIndex = [this.#findRowIndex(word), this.#lexicon.find(foldScript(word))].find((candidate) =>
      this.#isKept(candidate),
    );
    return rowIndex === undefined ? undefined : { word, vector: this.#lexicon.table.row(rowIndex) };
  }
}
