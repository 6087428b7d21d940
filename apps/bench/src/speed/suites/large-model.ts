// `--model large` against Python's transformers running the same encoder, without the rest of the method.
import { loadBert, openPairEncoder } from "@xinci/bert";
import { ModelFolder } from "@xinci/core";
import { Embedder } from "@xinci/embedder";
import { LARGE_MODEL_PATH } from "@xinci/model-zh";
import { encodeWithTransformers, locateBackbone, readDefinedWords, RUN_COUNT } from "../bert-peer.ts";
import { timeFastestRun, type Suite } from "../harness.ts";

const ENTRY_COUNT = 500;

const runSuite: Suite = async function* ({ dataDirectory, temporaryDirectory }) {
  const { settings } = (await ModelFolder.open(LARGE_MODEL_PATH)).manifest;
  const { layers } = (settings as { encoder: { layers: number } }).encoder;
  const [checkpoint, pairs] = [await locateBackbone(), await readDefinedWords(dataDirectory, ENTRY_COUNT)];
  const { peerSeconds } = await encodeWithTransformers(temporaryDirectory, {
    checkpoint,
    layers,
    sentences: pairs,
  });

  const encoder = await openPairEncoder(await loadBert(checkpoint, { layers }), {
    precision: "int8",
  });
  yield {
    job: `encode ${pairs.length} word and definition pairs, ${layers} layers, int8`,
    seconds: await timeFastestRun(RUN_COUNT, () => encoder.encode(pairs)),
    peerSeconds,
    goal: 2,
  };

  const embedder = await Embedder.load({ model: LARGE_MODEL_PATH });
  const entries = pairs.map(([word, definition]) => ({ word, definitions: [definition] }));
  yield {
    job: `Embedder.embed with the large model, warm, ${entries.length} words`,
    seconds: await timeFastestRun(RUN_COUNT, () => embedder.embed(entries)),
    peerSeconds,
    goal: 2,
    note: "the peer runs only the encoder",
  };
};

export default runSuite;
