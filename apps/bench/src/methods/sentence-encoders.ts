import { join } from "node:path";
import {
  bertEncoder,
  fastTextEncoder,
  laserEncoder,
  sbertWkEncoder,
  sent2vecEncoder,
} from "@xinci/baselines/sentences";
import { loadBert } from "@xinci/bert";
import type { JobContext } from "@xinci/cell-runner";
import type { SentenceEncoder } from "@xinci/eval-tasks";
import { loadSentenceEncoder } from "@xinci/semts-bert";
import { readTable } from "@xinci/vectors";
import { FEATURES_FILE, MODEL_DIRECTORY } from "../jobs/files.ts";

type Dependencies = JobContext["needs"];

export interface EncoderSettings {
  pooling?: "cls" | "max" | "mean";
  /** A Hugging Face model id. A `backbone` dependency of the cell overrides it. */
  backbone?: string;
  layers?: number;
  /** Identifies weights that the user supplies. */
  checksum?: string;
}

interface EncoderKind {
  /** Part of the key of each cell that uses the encoder. Increment it when its vectors change. */
  version: number;
  open(settings: EncoderSettings, needs: Dependencies): Promise<SentenceEncoder>;
}

const loadBackbone = ({ backbone, layers }: EncoderSettings, needs: Dependencies) =>
  loadBert(needs.backbone?.folder ?? backbone, { layers });
const readFeatureTable = (needs: Dependencies) => readTable(join(needs.features.folder, FEATURES_FILE));

export const ENCODERS = {
  bert: {
    version: 1,
    open: async (settings, needs) => bertEncoder(await loadBackbone(settings, needs), settings.pooling!),
  },
  "sbert-wk": {
    version: 1,
    open: async (settings, needs) => sbertWkEncoder(await loadBackbone(settings, needs)),
  },
  fasttext: {
    version: 1,
    open: async ({ pooling }, needs) => fastTextEncoder(await readFeatureTable(needs), pooling!),
  },
  sent2vec: { version: 1, open: async (_, needs) => sent2vecEncoder(await readFeatureTable(needs)) },
  laser: {
    version: 1,
    open() {
      if (!process.env.XINCI_LASER)
        throw new Error(
          "XINCI_LASER is not set on this machine. Set it to the directory of LASER's weights.",
        );
      return laserEncoder(process.env.XINCI_LASER);
    },
  },
  semts: { version: 1, open: (_, needs) => loadSentenceEncoder(join(needs.model.folder, MODEL_DIRECTORY)) },
} satisfies Record<string, EncoderKind>;

/** Identifies a sentence encoder in a cell's parameters. Its trained model, if any, is a dependency of the cell. */
export interface EncoderRef extends EncoderSettings {
  kind: keyof typeof ENCODERS;
  version: number;
}

export function openEncoder(
  { kind, ...settings }: EncoderRef,
  needs: Dependencies,
): Promise<SentenceEncoder> {
  return ENCODERS[kind].open(settings, needs);
}
