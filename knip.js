import { readFileSync } from "node:fs";

const { dependencies } = JSON.parse(readFileSync(new URL("package.json", import.meta.url), "utf8"));

const SPECS = "src/**/*.spec.ts";

/** @type {import("knip").KnipConfig} */
export default {
  ignoreBinaries: ["redis-server"],
  // An exported type may be needed only to name the signature of another export in its file.
  ignoreExportsUsedInFile: { interface: true, type: true },
  workspaces: {
    ".": {
      entry: ["tools/*.js", "tools/standalone/*.js"],
      project: ["tools/**/*.js"],
      // tools/sync-root-dependencies.js checks `dependencies`. tools/check-packages.js runs publint.
      ignoreDependencies: [...Object.keys(dependencies), "publint"],
    },
    "packages/*": { entry: [SPECS, "assembly/kernel.ts"] },
    // The following entries and dependencies are loaded by path or by name, which knip cannot follow.
    "packages/core": { entry: [SPECS, "src/train/tensorflow/self-test.ts", "src/onnx/session-thread.ts"] },
    "packages/server": {
      entry: [SPECS, "src/page/main.ts", "src/http/http-thread.ts", "src/routes/parse-glossary-thread.ts"],
    },
    "packages/text": { ignoreDependencies: ["markdown-it-deflist"] },
    "packages/embedder": { ignoreDependencies: ["@xinci/evidence-model"] },
    "packages/corpus": { entry: [SPECS, "benchmark/*.ts"] },
    "apps/trainer": { ignoreDependencies: ["@xinci/evidence-model", "@xinci/toy-method"] },
    "apps/cli": { entry: ["test/report-peak-memory.js"] },
    "apps/bench": {
      entry: ["src/speed/suites/*.ts", "src/speed/tables/time-library.ts"],
      ignoreDependencies: ["@fontsource-variable/noto-sans-sc", "@xinci/evidence-model", "@xinci/toy-method"],
    },
  },
};
