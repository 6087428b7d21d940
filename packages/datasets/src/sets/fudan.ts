import { findLocalFile, locateFile } from "../files/locate.ts";
import { readTarMembers } from "../files/tar-file.ts";
import { createDatasetError } from "../files/text-file.ts";
import { mapSplits, type LoadOptions, type Splits } from "../splits.ts";
import { splitDocuments, type LabelledText } from "./documents.ts";
import { cleanFudanText } from "./fudan-text.ts";

export interface FudanOptions extends LoadOptions {
  /** The default is all twenty. */
  classes?: readonly string[];
}

/** The five classes of the CTE paper, whose "finance" is the corpus's Economy. */
export const CTE_FUDAN_CLASSES = ["Environment", "Agriculture", "Economy", "Politics", "Sports"] as const;

const DOCUMENT_PATH = /(?:^|\/)C\d+-(\w+)\/[^./][^/]*\.txt$/;
/** Duplicates differ in their catalogue data and their endings, so a document is identified by the start of its text. */
const OPENING_BYTES = 3000;
const OPENING_LENGTH = 100;

/** Fudan's documents, split 70/10/20. Only those that `sizes` keeps are decoded in full. */
export async function loadFudan({ classes, ...options }: FudanOptions = {}): Promise<Splits<LabelledText>> {
  const paths = [
    await locateFile("eval/fudan/answer.tar.gz", options),
    findLocalFile("eval/fudan/train.tar.gz", options),
  ];
  const members = await Promise.all(paths.filter((path) => path !== undefined).map(readTarMembers));
  const documents = members.flat().flatMap(({ name, bytes }) => {
    const label = DOCUMENT_PATH.exec(name)?.[1].replace("Enviornment", "Environment");
    return label && (!classes || classes.includes(label)) ? { label, bytes } : [];
  });
  const missingClass = classes?.find((name) => !documents.some(({ label }) => label === name));
  if (missingClass || documents.length === 0) {
    throw createDatasetError(
      paths[0]!,
      `holds no documents${missingClass ? ` of the class ${missingClass}` : ""}. ` +
        `A class is named by its directory: C39-Sports/ holds Sports.`,
    );
  }

  // Some files have invalid bytes, so decoding must not be strict.
  const decoder = new TextDecoder("gb18030");
  const getText = (bytes: Uint8Array) => cleanFudanText(decoder.decode(bytes));
  const getOpening = ({ bytes }: { bytes: Uint8Array }) =>
    getText(bytes.subarray(0, OPENING_BYTES))
      .replace(/[^\u4e00-\u9fff]+/g, "")
      .slice(0, OPENING_LENGTH);
  return mapSplits(splitDocuments(documents, getOpening, options), (split) =>
    split.map(({ bytes, label }) => ({ text: getText(bytes), label })),
  );
}
