import { execFile } from "node:child_process";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { loadBert, openPooledBert, type Bert } from "@xinci/bert";
import { splitIntoChunks, Random, type ExportPrecision } from "@xinci/core";
import { getFastestPrecision, initialWeights, Learner, type Precision } from "@xinci/core/train";
import { dot, scaleToNorm } from "@xinci/lexicon";
import { fineTuningStage, PRESETS } from "@xinci/semts-bert/train";
import { REPOSITORY_ROOT } from "../../repository-root.ts";
import {
  encodeWithTransformers,
  locateBackbone,
  readDefinedWords,
  RUN_COUNT,
  writePeerJob,
  type EncodingRun,
} from "../bert-peer.ts";
import {
  PEERS_DIRECTORY,
  runPeer,
  timeFastestRun,
  type Comparison,
  type Suite,
  type SuiteContext,
} from "../harness.ts";

const DEFINITION_COUNT = 96;
const BACKBONE_LAYER_COUNT = 12;
const TRAINING_BATCH_COUNT = 2;
const TRANSFORMERS_JS = "@huggingface/transformers@4.4.0";
/** transformers.js reads only ONNX, so it is timed on a model that is published in both formats. */
const MINILM = { safetensors: "sentence-transformers/all-MiniLM-L6-v2", onnx: "Xenova/all-MiniLM-L6-v2" };

async function readDefinitions(dataDirectory: string, count: number): Promise<string[]> {
  return [...new Set((await readDefinedWords(dataDirectory, count)).map(([, definition]) => definition))];
}

async function timeEncoding(bert: Bert, sentences: string[]): Promise<EncodingRun> {
  const encoder = await openPooledBert(bert, "mean", { precision: "int8" });
  let vectors: Float32Array[] = [];
  return {
    seconds: await timeFastestRun(RUN_COUNT, async () => (vectors = await encoder.encode(sentences))),
    vectors,
  };
}

function describeAccuracy(runs: Record<string, EncodingRun>, reference: EncodingRun): string {
  const normalise = (vector: ArrayLike<number>) => scaleToNorm(Float32Array.from(vector));
  const minCosines = Object.entries(runs).map(([name, { vectors }]) => {
    const cosines = vectors.map((vector, index) =>
      dot(normalise(vector), normalise(reference.vectors[index])),
    );
    return `${name} ${Math.min(...cosines).toFixed(4)}`;
  });
  return `minimum cosine to the peer's float32 vectors: ${minCosines.join(", ")}`;
}

async function compareWithTransformers({
  dataDirectory,
  temporaryDirectory,
}: SuiteContext): Promise<Comparison> {
  const [checkpoint, sentences] = [
    await locateBackbone(),
    await readDefinitions(dataDirectory, DEFINITION_COUNT),
  ];
  const xinci = await timeEncoding(await loadBert(checkpoint), sentences);
  const { runs, peerSeconds } = await encodeWithTransformers(temporaryDirectory, {
    checkpoint,
    layers: BACKBONE_LAYER_COUNT,
    sentences,
  });
  return {
    job: `encode ${sentences.length} definitions, bert-base-chinese, int8`,
    seconds: xinci.seconds,
    peerSeconds,
    goal: 2,
    note: describeAccuracy({ xinci, bfloat16: runs.bfloat16 }, runs.float32),
  };
}

async function compareWithTransformersJs({
  dataDirectory,
  temporaryDirectory,
}: SuiteContext): Promise<Comparison> {
  const runCommand = promisify(execFile);
  const cwd = join(REPOSITORY_ROOT, "node_modules", ".cache", "transformers.js");
  await mkdir(cwd, { recursive: true });
  await runCommand("npm", [
    "install",
    "--prefix",
    cwd,
    "--ignore-scripts",
    "--no-audit",
    "--prefer-offline",
    TRANSFORMERS_JS,
  ]);
  const sentences = await readDefinitions(dataDirectory, 4 * DEFINITION_COUNT);
  const xinci = await timeEncoding(await loadBert(MINILM.safetensors), sentences);
  const job = await writePeerJob(temporaryDirectory, { checkpoint: MINILM.onnx, sentences });
  const { stdout } = await runCommand(
    process.execPath,
    [join(PEERS_DIRECTORY, "bert_transformers.mjs"), job],
    {
      cwd,
      env: { ...process.env, ORT_DISABLE_TELEMETRY: "1" },
      maxBuffer: 2 ** 28,
    },
  );
  const { float32, int8 } = JSON.parse(stdout) as Record<ExportPrecision, EncodingRun>;
  return {
    job: `encode ${sentences.length} definitions, all-MiniLM-L6-v2, int8`,
    seconds: xinci.seconds,
    peerSeconds: { "transformers.js, float32": float32.seconds, "transformers.js, q8": int8.seconds },
    goal: 1.5,
    note: describeAccuracy({ xinci, q8: int8 }, float32),
  };
}

async function compareTrainingStep({ dataDirectory, temporaryDirectory }: SuiteContext): Promise<Comparison> {
  const { layers, freeze, batchSize } = PRESETS.small;
  const checkpoint = await locateBackbone();
  const passages = (await readDefinedWords(dataDirectory, Infinity)).map(([previous, sentence]) => ({
    previous,
    sentence,
  }));
  const stage = fineTuningStage(await loadBert(checkpoint, { layers }), passages, PRESETS.small);
  const random = new Random("batches");
  // Length-sorted batches, as in training, sampled at equal intervals.
  const chunks = splitIntoChunks(passages, batchSize);
  const batches = Array.from({ length: TRAINING_BATCH_COUNT }, (_, index) =>
    stage.collateBatch(chunks[Math.floor(((index + 0.5) * chunks.length) / TRAINING_BATCH_COUNT)], random),
  );

  using learner = new Learner(stage.network, initialWeights(stage.network, 1, stage.weights));
  const precision = getFastestPrecision();
  let [step, totalSeconds] = [0, 0];
  for (const batch of batches)
    totalSeconds += await timeFastestRun(RUN_COUNT, () =>
      learner.step(batch, { step: ++step, learningRate: 1e-5, precision, random }),
    );
  const job = await writePeerJob(temporaryDirectory, {
    checkpoint,
    layers,
    freeze,
    batches: batches.map(({ inputs }) => inputs),
  });
  const peer = await runPeer<Record<Precision, number>>("bert_speed.py", [job]);
  return {
    job: `a SEMTS-BERT training step, small preset, ${precision}`,
    seconds: totalSeconds / batches.length,
    peerSeconds: { "PyTorch, float32": peer.float32, "PyTorch, bfloat16": peer.bfloat16 },
    goal: 2,
  };
}

const runSuite: Suite = async function* (context) {
  yield compareWithTransformers(context);
  yield compareWithTransformersJs(context);
  yield compareTrainingStep(context);
};

export default runSuite;
