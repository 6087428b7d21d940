import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

function listImportedPackages(module: URL): string[] {
  const specifiers = [...readFileSync(module, "utf8").matchAll(/from "([^"]+)"/g)].map(([, name]) => name);
  return specifiers.flatMap((name) =>
    name.startsWith(".") ? listImportedPackages(new URL(name, module)) : name,
  );
}

test("the root entry needs no TensorFlow", () => {
  expect(listImportedPackages(new URL("index.ts", import.meta.url))).not.toContain("@xinci/core/train");
  expect(listImportedPackages(new URL("classification/index.ts", import.meta.url))).toContain(
    "@xinci/core/train",
  );
});
