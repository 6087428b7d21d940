import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { decodeSafetensors, encodeSafetensors, writeFileAtomically, XinciError } from "@xinci/io";
import { z } from "zod";
import type { Weights } from "../ops.ts";

const CHECKPOINT_FORMAT = "1";
const BEST_PREFIX = "best/";

/** Stored under the metadata key `standing`. */
const progressSchema = z.object({
  /** The number of completed steps. */
  step: z.int(),
  bestScore: z.number().optional(),
  epochsSinceBest: z.int(),
});

export interface Checkpoint {
  progress: z.infer<typeof progressSchema>;
  /** The weights and optimiser moments after `progress.step` steps. */
  state: Weights;
  /** The weights that scored `progress.bestScore`; empty before the first validation. */
  bestWeights: Weights;
}

export async function saveCheckpoint(
  path: string,
  { progress, state, bestWeights }: Checkpoint,
): Promise<void> {
  const tensors = new Map(state);
  for (const [name, array] of bestWeights) tensors.set(BEST_PREFIX + name, array);
  const metadata = { format: CHECKPOINT_FORMAT, standing: JSON.stringify(progress) };
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomically(path, encodeSafetensors(tensors, metadata));
}

export async function loadCheckpoint(path: string): Promise<Checkpoint | undefined> {
  if (!existsSync(path)) return undefined;
  const { weights, metadata } = decodeSafetensors(await readFile(path), path);
  if (metadata.format !== CHECKPOINT_FORMAT) {
    throw new XinciError(
      "CHECKPOINT_FORMAT_UNSUPPORTED",
      `${path} is a checkpoint of format ${metadata.format}, and this release reads format ${CHECKPOINT_FORMAT}. ` +
        "Upgrade xinci, or delete the file to restart training.",
      { details: { file: path, format: metadata.format } },
    );
  }
  const [state, bestWeights]: Weights[] = [new Map(), new Map()];
  for (const [name, array] of weights) {
    if (name.startsWith(BEST_PREFIX)) bestWeights.set(name.slice(BEST_PREFIX.length), array);
    else state.set(name, array);
  }
  return { progress: progressSchema.parse(JSON.parse(metadata.standing)), state, bestWeights };
}
