import { createRequire } from "node:module";

/** Loads a dependency on first use. Unlike `import()`, it is synchronous, as `parseGlossary` and `segment` are. */
export const loadModule: NodeJS.Require = createRequire(import.meta.url);
