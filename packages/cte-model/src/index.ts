import type { MethodDefinition } from "@xinci/method";
import { cteMethod } from "./method.ts";

export const methods: MethodDefinition[] = [cteMethod];

export { loadModel } from "./encoder.ts";
export { MAX_TOKENS } from "./tokenize-texts.ts";
export { CHARACTER_ENCODERS, METHOD, PRESETS } from "./settings.ts";
export type { CtePreset, CteSchedule, CteSettings } from "./settings.ts";
