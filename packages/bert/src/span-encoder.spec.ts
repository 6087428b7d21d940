import { unstackRows } from "@xinci/core";
import { expect, it } from "vitest";
import { useScratchDirectories } from "../test/scratch.ts";
import { collatePadded } from "./batch.ts";
import { loadBert } from "./checkpoint/load-bert.ts";
import { writeTinyBert } from "./checkpoint/tiny-bert.ts";
import { bertConfigSchema } from "./config.ts";
import { TOKEN_EMBEDDINGS } from "./encoder.ts";
import { openBertStates } from "./sentence-encoder.ts";
import { openPairEncoder, openSpanEncoder } from "./span-encoder.ts";

const TEXT = "哲学研究的是基础问题";
const directory = useScratchDirectories()();
await writeTinyBert(directory, { texts: [TEXT], width: 16 });
const bert = await loadBert(directory);
const { cls, sep } = bert.tokenizer;
const tokenize = (text) => bert.tokenizer.tokenize(text);
const closeTo = (vector) => [...vector].map((value) => expect.closeTo(value, 5));

it("averages the selected hidden states over each span", async () => {
  const [states] = await (
    await openBertStates(bert, ({ data }) => data, { precision: "float32" })
  ).encode([TEXT]);
  const tokenStates = unstackRows({ shape: [TEXT.length + 2, 48], data: states });
  const encodeSpans = await openSpanEncoder(bert, { precision: "float32", stateIndices: [0, 1] });
  const [[mean, empty]] = await encodeSpans([
    {
      ids: bert.tokenizer.encode(TEXT),
      spans: [
        [2, 4],
        [5, 5],
      ],
    },
  ]);
  expect([...mean]).toEqual(
    closeTo(tokenStates[2].slice(0, 32).map((value, index) => (value + tokenStates[3][index]) / 2)),
  );
  expect(empty).toEqual(new Float32Array(32));
});

it("uses an overriding input embedding in place of the token's", async () => {
  const encodeSpans = await openSpanEncoder(bert);
  const [original, replacement] = tokenize("哲题");
  const embedding = unstackRows(bert.weights.get(TOKEN_EMBEDDINGS))[replacement];
  const [overridden, expected] = await encodeSpans([
    { ids: [cls, original, sep], spans: [[0, 3]], embeddingOverrides: new Map([[1, embedding]]) },
    { ids: [cls, replacement, sep], spans: [[0, 3]] },
  ]);
  expect(overridden).toEqual(expected);
});

it("pools each text of a pair, independently of the rest of its batch", async () => {
  const encoder = await openPairEncoder(bert);
  const [alone] = await encoder.encode([["哲学", "基础问题"]]);
  const [, batched] = await encoder.encode([
    ["研究", TEXT.repeat(3)],
    ["哲学", "基础问题"],
  ]);
  const [expected] = await (
    await openSpanEncoder(bert)
  )([
    {
      ids: [cls, ...tokenize("哲学"), sep, ...tokenize("基础问题"), sep],
      secondSegmentStart: 4,
      spans: [
        [1, 3],
        [4, 8],
      ],
    },
  ]);
  expect(alone).toEqual(expected);
  expect(batched.map((vector) => [...vector])).toEqual(expected.map(closeTo));
});

it.each([
  ["哲学", TEXT, "哲学", "哲学研究"],
  [TEXT, "问题", "哲学研究", "问题"],
  [TEXT, TEXT, "哲学研", "哲学研"],
])("truncates the longer text of the pair %s, %s first", (first, second, expectedFirst, expectedSecond) => {
  expect(bert.tokenizer.encodePair(first, second, 9).ids).toEqual([
    cls,
    ...tokenize(expectedFirst),
    sep,
    ...tokenize(expectedSecond),
    sep,
  ]);
});

it("numbers RoBERTa's positions from pad_token_id + 1, with one segment", () => {
  const sizes = {
    vocab_size: 9,
    hidden_size: 2,
    num_hidden_layers: 1,
    num_attention_heads: 1,
    intermediate_size: 2,
  };
  const config = bertConfigSchema.parse({
    ...sizes,
    model_type: "xlm-roberta",
    type_vocab_size: 1,
    pad_token_id: 1,
  });
  const { positions, segments } = collatePadded([{ ids: [0, 5, 2], secondSegmentStart: 2 }], config);
  expect([[...positions.data], [...segments.data]]).toEqual([
    [2, 3, 4],
    [0, 0, 0],
  ]);
});
