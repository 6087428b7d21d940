// Releases the last commit to a registry on loopback, and installs and runs the packages in empty projects.
// Arguments are the paths of other Node.js executables, with which embedding and training are also run.
import assert from "node:assert/strict";
import { appendFileSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { createProject, runCommand } from "./packaging/project.js";
import { startRegistry } from "./packaging/registry.js";
import { listPublishedWorkspaces, listDependencyClosure } from "./packaging/workspaces.js";

const NODE_EXECUTABLES = [process.execPath, ...process.argv.slice(2).map((path) => resolve(path))];
const WITHOUT_ONNX = [
  "io",
  "vectors",
  "text",
  "corpus",
  "lexicon",
  "datasets",
  "model-zh",
  "terminal",
  "cell-runner",
];

const temporaryDirectory = mkdtempSync(join(tmpdir(), "xinci-packages-"));
const clone = join(temporaryDirectory, "clone");
const glossary = join(clone, "docs/examples/glossary.tsv");
const registry = await startRegistry(join(temporaryDirectory, "registry"));
process.on("exit", () => {
  registry.stop();
  rmSync(temporaryDirectory, { recursive: true, force: true });
});
after(registry.stop);

/**
 * @param {import("node:test").TestContext} context
 * @param {string} packages
 */
async function installProject(context, packages) {
  const project = createProject(join(temporaryDirectory, "project"), registry.url);
  context.after(() => rmSync(project, { recursive: true }));
  await runCommand(project, `npm install ${packages}`);
  assert(!existsSync(join(project, "node_modules/@tensorflow")), "it installs TensorFlow");
  return project;
}

/**
 * @param {string} project
 * @param {string} node
 */
async function checkEmbedding(project, node = "") {
  assert.match(
    await runCommand(project, `${node} node_modules/.bin/xinci embed ${glossary}`),
    /^網約車\t.*车 0\.\d\d/m,
  );
}

before(async () => {
  await runCommand(".", `git clone --quiet . ${clone}`);
  await runCommand(
    clone,
    "git checkout --quiet -B main && git config user.name Check && git config user.email check@localhost",
  );
  await runCommand(clone, "npm run setup");
  // From here on, the clone uses only the registry on loopback.
  appendFileSync(join(clone, ".git/info/exclude"), ".npmrc\n");
  const token = `${registry.url.slice("http:".length)}:_authToken=none`;
  writeFileSync(
    join(clone, ".npmrc"),
    `registry=${registry.url}\n@xinci:registry=${registry.url}\n${token}\naudit=false\n`,
  );
  await runCommand(clone, "npm run release");
});

for (const { name, directory, exports = {} } of listPublishedWorkspaces(".")) {
  test(`${name} passes publint, type-checks, and runs its README's example when installed alone`, async (context) => {
    await runCommand(clone, `npx publint run ${directory} --strict`);
    const project = await installProject(context, name);
    const hasOnnx = existsSync(join(project, "node_modules/@xinci/onnxruntime"));
    assert(!(hasOnnx && WITHOUT_ONNX.includes(basename(directory))), "it installs ONNX Runtime");
    context.diagnostic(
      `${name} installs ${Number.parseInt(await runCommand(project, "du -sm node_modules"))} MB`,
    );

    const readme = readFileSync(join(project, "node_modules", name, "README.md"), "utf8");
    const [, language, example] =
      /^# .*\n+```(ts|js|sh)\n([^]*?)\n```/.exec(readme) ?? assert.fail("no opening example");
    writeFileSync(join(project, `example.${language}`), example);
    const imports = Object.keys(exports).map(
      (entry, index) => `export * as entry${index} from "${join(name, entry)}";\n`,
    );
    writeFileSync(join(project, "entries.ts"), imports.join(""));
    const compilerOptions = {
      strict: true,
      module: "nodenext",
      types: ["node"],
      typeRoots: [join(clone, "node_modules/@types")],
    };
    writeFileSync(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions }));
    await runCommand(project, join(clone, "node_modules/.bin/tsc"));
    await runCommand(
      project,
      `node entries.js && ${language === "sh" ? "sh -e example.sh" : "node example.js"}`,
    );
  });
}

test("installed packages train a model and use it, on each Node.js executable", async (context) => {
  const project = await installProject(context, "@xinci/cli @xinci/trainer");
  await runCommand(project, "npx xinci-train setup");
  await runCommand(
    project,
    "npx xinci vectors convert node_modules/@xinci/model-zh/data/*.xv.gz table.xv --limit 5000",
  );
  writeFileSync(
    join(project, "dictionary.txt"),
    "汽车：在路上行驶的交通工具。\n医院：给人治病的机构。\n银行：经营存款的机构。\n",
  );
  for (const node of NODE_EXECUTABLES) {
    await checkEmbedding(project, node);
    const train = "evidence --vectors table.xv --dictionary dictionary.txt --max-steps 2 -o model";
    await runCommand(project, `${node} node_modules/.bin/xinci-train ${train}`);
    const embed = `embed ${glossary} --vectors table.xv --model model`;
    assert.match(await runCommand(project, `${node} node_modules/.bin/xinci ${embed}`), /^網約車\t/m);
  }
  await assert.rejects(
    runCommand(
      project,
      "XINCI_CACHE=nowhere npx xinci-train evidence --vectors table.xv --dictionary dictionary.txt -o model",
    ),
    /error: .*TensorFlow.*xinci-train setup/,
  );
});

test("the CLI installs from tarballs, and a missing native module gives an error with a remedy", async (context) => {
  registry.stop();
  const workspaces = listDependencyClosure(clone, "@xinci/cli").map(({ name }) => `--workspace ${name}`);
  await runCommand(clone, `npm pack --pack-destination ${temporaryDirectory} ${workspaces.join(" ")}`);
  const project = await installProject(context, `${temporaryDirectory}/*.tgz`);
  await checkEmbedding(project);

  await runCommand(project, "rm -r node_modules/@node-rs/jieba-*");
  await checkEmbedding(project);
  const segmentCommand = `node --input-type=module -e 'import { segment } from "@xinci/text"; segment("网易杭研大厦")'`;
  await assert.rejects(runCommand(project, segmentCommand), /SEGMENTER_UNAVAILABLE/);
  for (const damageCommand of [
    "find node_modules/@xinci/onnxruntime -name '*.node' -exec cp .npmrc {} ';'",
    "rm -r node_modules/@xinci/onnxruntime",
  ]) {
    await runCommand(project, damageCommand);
    await assert.rejects(checkEmbedding(project), /error: .*ONNX Runtime.*npm install/);
  }
});

test("the CLI installs from the git URL", async (context) => {
  registry.stop();
  await checkEmbedding(await installProject(context, `git+file://${clone}`));
});
