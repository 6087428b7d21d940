import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { writeTinyBert } from "@xinci/bert";
import { Embedder } from "@xinci/embedder";
import { dot, scaleToNorm } from "@xinci/lexicon";
import { writeTable } from "@xinci/vectors";
import { afterAll, afterEach, beforeAll, expect, it, vi } from "vitest";
import { createToyLanguage } from "../test/toy-language.ts";

vi.setConfig({ testTimeout: 120_000 });

const PROGRAM = fileURLToPath(new URL("../bin/xinci-train.js", import.meta.url));
const INPUTS = "--vectors table.vec --dictionary dictionary.tsv --exclude held-out.tsv";
const toy = createToyLanguage();
const directory = mkdtempSync(join(tmpdir(), "xinci-"));

beforeAll(async () => {
  const formatTsv = (entries) =>
    entries.flatMap(({ word, definitions }) => definitions.map((line) => `${word}\t${line}\n`)).join("");
  await writeTable(join(directory, "table.vec"), toy.table);
  writeFileSync(join(directory, "dictionary.tsv"), formatTsv(toy.entries));
  writeFileSync(join(directory, "held-out.tsv"), formatTsv(toy.heldOut));
  await writeTinyBert(join(directory, "backbone"), { texts: [...toy.table.words, "，。"] });
  writeFileSync(join(directory, "corpus.txt"), "酒，茶。\n".repeat(6));
});
afterEach(() => vi.unstubAllEnvs());
afterAll(() => rmSync(directory, { recursive: true }));

const spawnTrainer = (line) => spawn(process.execPath, [PROGRAM, ...line.split(" ")], { cwd: directory });

async function runTrainer(line) {
  const child = spawnTrainer(line);
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
  return { status, stderr };
}

it.each([
  "evidence --also table.vec",
  "cte --corpus corpus.txt --characters cnn --no-pos --aggregator no-cnn",
  "cte --preset paper",
  "semts --backbone backbone --layers 1 --freeze 0 --learning-rate 1e-4",
  "mimic17",
  "ev20",
  "alacarte",
  "definition-mean",
])("trains a complete model in one step with %s", async (method) => {
  expect(await runTrainer(`${method} ${INPUTS} --max-steps 1 -o model`)).toEqual({
    status: 0,
    stderr: expect.stringMatching(/Saved model\n$/),
  });
  const embedder = await Embedder.load({
    vectors: join(directory, "table.vec"),
    model: join(directory, "model"),
  });
  expect(await embedder.evaluate(toy.heldOut)).toMatchObject({
    words: toy.heldOut.length,
    trainedOn: 0,
    skipped: [],
  });
  expect(existsSync(join(directory, "model.checkpoints"))).toBe(false);
});

it("resumes after a kill to the same model", async () => {
  const command = `mimic17 ${INPUTS} --epochs 30 --patience 30 -o`;
  await runTrainer(`${command} uninterrupted`);

  const killed = spawnTrainer(`${command} resumed`);
  let stderr = "";
  killed.stderr.on("data", (chunk) => (stderr += chunk).includes("epoch 3,") && killed.kill("SIGKILL"));
  await once(killed, "close");
  expect(existsSync(join(directory, "resumed"))).toBe(false);

  expect((await runTrainer(`${command} resumed`)).stderr).toContain("resuming at step");
  const [uninterrupted, resumed] = ["uninterrupted", "resumed"].map((name) =>
    readFileSync(join(directory, name, "manifest.json"), "utf8"),
  );
  expect(resumed).toBe(uninterrupted);
});

it("refuses, before training, to replace a directory that is not a model", async () => {
  const before = readdirSync(directory);
  const { status, stderr } = await runTrainer(`mimic17 ${INPUTS} -o .`);
  expect({ status, stderr }).toEqual({
    status: 1,
    stderr: expect.stringMatching(/^error: \. exists and is not a model.*\n$/),
  });
  expect(readdirSync(directory)).toEqual(before);
});

it("trains a method from another package without TensorFlow, and embeds with it", async () => {
  const command = `toy ${INPUTS} --offset-scale 0 -o toy`;
  expect((await runTrainer(command)).stderr).toContain("unknown command 'toy'");

  vi.stubEnv("XINCI_METHODS", "@xinci/toy-method");
  vi.stubEnv("XINCI_CACHE", join(directory, "empty-cache"));
  expect(await runTrainer(command)).toMatchObject({ status: 0 });
  const embedder = await Embedder.load({ vectors: toy.table, model: join(directory, "toy") });
  const { vectors } = await embedder.embed([{ word: "新词", definitions: ["江"] }]);
  // With a zero offset, the result has the direction of the definition's only word.
  expect(dot(scaleToNorm(vectors[0].vector), scaleToNorm(toy.table.get("江")))).toBeCloseTo(1, 5);
});

it("reports an external method that cannot be loaded, without a stack trace", async () => {
  vi.stubEnv("XINCI_METHODS", "./missing.js");
  expect(await runTrainer("--help")).toEqual({
    status: 1,
    stderr: expect.stringMatching(/^error: Cannot register ".\/missing.js".*\n$/),
  });
});

it("adds the flag that resolves a library's error", async () => {
  writeFileSync(join(directory, "gbk.tsv"), Buffer.from("bdadbad309bdadbacdbad30a", "hex"));
  expect(await runTrainer("definition-mean --vectors table.vec --dictionary gbk.tsv -o unused")).toEqual({
    status: 1,
    stderr: expect.stringMatching(/^error: .*gbk.tsv.*Use --encoding with gbk/),
  });
});
