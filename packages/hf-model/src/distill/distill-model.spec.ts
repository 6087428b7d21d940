import { loadBert, openSpanEncoder, writeTinyBert } from "@xinci/bert";
import { expect, it } from "vitest";
import {
  countTokens,
  createDirectory,
  createTensor,
  createWordPiece,
  writeFiles,
} from "../../test/models.ts";
import { extendModel } from "../extend-model.ts";
import { computeCosineDistance } from "../predict/linear-algebra.ts";
import { distillModel } from "./distill-model.ts";

const GLOSSARY = [{ word: "内卷化", definitions: ["过度竞争。"], examples: ["行业内卷化严重"] }];

it("moves the hidden state of the new token towards that of its characters, in an unseen context", async () => {
  const source = createDirectory();
  await writeTinyBert(source, { texts: ["行业内卷化严重过度竞争我们来谈的问题。"] });
  const encodeTerm = async (directory) => {
    const bert = await loadBert(directory);
    const ids = bert.tokenizer.encode("竞争的内卷化");
    const encodeSpans = await openSpanEncoder(bert, { precision: "float32" });
    return (await encodeSpans([{ ids, spans: [[4, ids.length - 1]] }]))[0][0];
  };
  const measureDistance = async (writeModel) => {
    const outputDirectory = createDirectory();
    await writeModel(GLOSSARY, { source, outputDirectory, steps: 30 });
    return computeCosineDistance(await encodeTerm(outputDirectory), await encodeTerm(source));
  };
  expect(await measureDistance(distillModel)).toBeLessThan(0.7 * (await measureDistance(extendModel)));
});

it("rejects a model that is not BERT", async () => {
  const tokenizer = createWordPiece();
  const source = writeFiles({
    "tokenizer.json": tokenizer,
    "model.safetensors": [createTensor("wte.weight", [countTokens(tokenizer), 4])],
  });
  await expect(distillModel(GLOSSARY, { source, outputDirectory: createDirectory() })).rejects.toThrow(
    "distillation needs a BERT",
  );
});
