import {
  splitByGroup,
  mapSplits,
  deduplicateSplits,
  normaliseText,
  type SplitOptions,
  type Splits,
} from "../splits.ts";

export interface LabelledText {
  text: string;
  label: string;
}

/** Splits documents 70/10/20. Duplicates are kept once, and documents with two different labels are removed. */
export function splitDocuments<Document extends { label: string }>(
  documents: readonly Document[],
  getIdentity: (document: Document) => string,
  options: SplitOptions,
): Splits<Document> {
  const identified = documents.map((document) => ({ document, key: normaliseText(getIdentity(document)) }));
  const labels = new Map<string, Set<string>>();
  for (const { document, key } of identified)
    labels.getOrInsertComputed(key, () => new Set()).add(document.label);
  const unambiguous = identified.filter(({ key }) => key !== "" && labels.get(key)!.size === 1);
  const getKey = ({ key }: (typeof unambiguous)[number]) => key;
  const deduplicated = deduplicateSplits(
    splitByGroup(unambiguous, { dev: 0.1, test: 0.2, getGroup: getKey }, options),
    getKey,
    options,
  );
  return mapSplits(deduplicated, (split) => split.map(({ document }) => document));
}
