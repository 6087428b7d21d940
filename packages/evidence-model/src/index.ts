import type { MethodDefinition } from "@xinci/method";
import { evidenceMethod } from "./method.ts";

export { loadModel } from "./encoder.ts";
export { DEFAULT_SETTINGS, METHOD, type EvidenceSettings } from "./settings.ts";

export const methods: MethodDefinition[] = [evidenceMethod];
