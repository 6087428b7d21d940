import { addScaled, computeMeanVector, scaleToNorm, Vocabulary } from "@xinci/lexicon";
import { defineMethod, type MethodDefinition } from "@xinci/method";
import { z } from "zod";

const settingsSchema = z.object({ offset: z.array(z.number()) });

/** The mean unit vector of the definitions' words, or undefined if the table has none of them. */
function computeCentroid(
  { word, definitions }: { word: string; definitions: string[] },
  vocabulary: Vocabulary,
): Float32Array | undefined {
  const tokens = definitions.flatMap((definition) => vocabulary.segment(definition, word));
  const vectors = tokens.flatMap(({ known }) => (known ? [scaleToNorm(known.vector)] : []));
  return vectors.length > 0 ? computeMeanVector(vectors) : undefined;
}

const toyMethod = defineMethod({
  name: "toy",
  version: 1,
  description: "the mean of a definition's words, plus a learned offset",
  requiresTensorFlow: false,
  options: z.object({
    offsetScale: z.number().min(0).default(1).describe("multiply the learned offset by this factor"),
  }),

  async train({ set: { lexicon, targets }, options }) {
    const vocabulary = new Vocabulary(lexicon);
    const residuals = targets.flatMap((target) => {
      const centroid = computeCentroid(target, vocabulary);
      return centroid ? [addScaled(scaleToNorm(lexicon.table.row(target.row)), centroid, -1)] : [];
    });
    const offset = Array.from(computeMeanVector(residuals), (value) => value * options.offsetScale);
    return { method: "toy", settings: { offset }, targets: targets.map(({ word }) => word), networks: {} };
  },

  async load(model) {
    const offset = Float32Array.from(model.settings(settingsSchema).offset);
    return () => async (entries, vocabulary) =>
      entries.map((entry) => {
        const centroid = computeCentroid(entry, vocabulary);
        return centroid && { vector: addScaled(centroid, offset, 1) };
      });
  },
});

export const methods: MethodDefinition[] = [toyMethod];
