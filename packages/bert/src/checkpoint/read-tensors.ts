import type { Weights } from "@xinci/core";
import { SafetensorsReader } from "@xinci/io";

/** Reads, as float32, the tensors of a safetensors file for which `mapName` returns a name. */
export async function readTensors(
  path: string,
  mapName: (storedName: string) => string | undefined = (storedName) => storedName,
): Promise<Weights> {
  await using reader = await SafetensorsReader.open(path);
  const weights: Weights = new Map();
  for (const storedName of reader.tensors.keys()) {
    const name = mapName(storedName);
    if (name !== undefined) weights.set(name, await reader.readFloats(storedName));
  }
  return weights;
}
