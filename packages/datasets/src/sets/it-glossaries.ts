import { cleanEntries, readGlossary, type GlossaryEntry } from "@xinci/text";
import { locateFile, type DataOptions } from "../files/locate.ts";

const GLOSSARY_NAMES = ["kubernetes", "cncf", "python"];

/** The Chinese glossaries of Kubernetes, the CNCF and Python, merged into one entry per term. */
export async function loadItGlossaries(options: DataOptions = {}): Promise<GlossaryEntry[]> {
  const glossaries = await Promise.all(
    GLOSSARY_NAMES.map(async (name) =>
      readGlossary(await locateFile(`eval/it-glossaries/${name}.tsv`, options)),
    ),
  );
  return cleanEntries(glossaries.flat());
}
