// The manifests live in the repository's datasets/ directory, which a published package cannot reach.
import { cpSync } from "node:fs";

cpSync(new URL("../../datasets", import.meta.url), new URL("dist/datasets", import.meta.url), {
  recursive: true,
});
