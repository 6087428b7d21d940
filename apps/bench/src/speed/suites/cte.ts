import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { splitIntoChunks, NORMALIZER_FILE, stackRows, Random, TableFrame } from "@xinci/core";
import { getFastestPrecision, initialWeights, Learner, saveModel } from "@xinci/core/train";
import { PRESETS } from "@xinci/cte-model";
import { createCteStage, readExamples, TokenVocabulary } from "@xinci/cte-model/train";
import { Embedder } from "@xinci/embedder";
import { encodeSafetensors } from "@xinci/io";
import { buildTrainingSet, Lexicon, Vocabulary } from "@xinci/lexicon";
import { readGlossary } from "@xinci/text";
import { readTable } from "@xinci/vectors";
import { timeFastestRun, runPeer, type Suite } from "../harness.ts";
import { writeTableMatrix } from "../tables/inputs.ts";

const WARM_UP_STEP_COUNT = 2;
const STEP_COUNT = 30;
const GLOSSARY_SIZE = 10_000;
const SINGLE_ENTRY_COUNT = 200;
const LEARNING_RATE = 0.001;

interface Training {
  seconds: number;
  losses: number[];
}

const formatLastLoss = ({ losses }: Training) => losses.at(-1)!.toFixed(3);

/** Both sides start from the same weights and see the same batches, without dropout, so their losses must agree. */
const runSuite: Suite = async function* ({ dataDirectory, temporaryDirectory }) {
  const table = await readTable(join(dataDirectory, "space/zh-news-300.vec.gz"));
  const set = buildTrainingSet(
    Lexicon.from(table),
    await readGlossary(join(dataDirectory, "dictionaries/moe.jsonl.gz")),
  );
  const { batchSize } = PRESETS.default.schedule;
  const settings = {
    ...PRESETS.default.settings,
    dropout: 0,
    aggregator: { ...PRESETS.default.settings.aggregator, kind: "linear" as const },
  };
  const examples = readExamples(
    set.targets.slice(0, (WARM_UP_STEP_COUNT + STEP_COUNT) * batchSize),
    new Vocabulary(set.lexicon),
  );
  const normalizer = TableFrame.of(set.lexicon);
  const symbols = TokenVocabulary.of(examples.map(({ text }) => text));
  const { network, getSequenceLength, collateBatch } = createCteStage({
    settings,
    symbols,
    frame: normalizer,
  });
  const weights = initialWeights(network, 1);
  const random = new Random("speed");
  const groups = random.shuffle(
    splitIntoChunks(
      examples.toSorted((a, b) => getSequenceLength(a) - getSequenceLength(b)),
      batchSize,
    ),
  );
  // Collation is excluded from both timings.
  const batches = groups.map((group) => collateBatch(group, random));

  const learner = new Learner(network, weights);
  const precision = getFastestPrecision();
  const losses: number[] = [];
  const runSteps = (stepBatches: typeof batches) => {
    for (const batch of stepBatches) {
      losses.push(
        learner.step(batch, {
          step: losses.length + 1,
          learningRate: LEARNING_RATE,
          precision,
          random,
        }),
      );
    }
  };
  runSteps(batches.slice(0, WARM_UP_STEP_COUNT));
  const xinci = {
    seconds: await timeFastestRun(1, () => runSteps(batches.slice(WARM_UP_STEP_COUNT))),
    losses,
  };
  learner.dispose();

  const model = join(temporaryDirectory, "model");
  const json = { "symbols.json": symbols.lists, [NORMALIZER_FILE]: normalizer };
  await saveModel(model, {
    method: "cte",
    settings,
    targets: [],
    networks: { cte: { network, weights } },
    json,
  });
  const embedder = await Embedder.load({ vectors: table, model });
  const glossary = set.targets
    .slice(0, GLOSSARY_SIZE + SINGLE_ENTRY_COUNT)
    .map(({ word, definitions }) => ({ word, definitions: definitions.slice(0, 1) }));
  const singleEntries = glossary.splice(GLOSSARY_SIZE);
  await embedder.embed(glossary.slice(0, 1));
  const singleSeconds = await timeFastestRun(1, async () => {
    for (const entry of singleEntries) await embedder.embed([entry]);
  });
  const batchSeconds = await timeFastestRun(1, () => embedder.embed(glossary));

  groups.forEach((group, index) => {
    const truths = stackRows(
      group.map(({ truth }) => normalizer.transform(truth)),
      normalizer.dimension,
    );
    const arrays = Object.entries({ ...batches[index].inputs, truths });
    const floatArrays = new Map(
      arrays.map(([name, array]) => [name, { ...array, data: Float32Array.from(array.data) }]),
    );
    writeFileSync(
      join(temporaryDirectory, `batch-${String(index).padStart(3, "0")}.safetensors`),
      encodeSafetensors(floatArrays),
    );
  });
  writeFileSync(join(temporaryDirectory, "weights.safetensors"), encodeSafetensors(weights));
  await writeTableMatrix(join(temporaryDirectory, "table.safetensors"), table);
  const listPairs = (entries: typeof glossary) =>
    entries.map(({ word, definitions }) => [word, definitions[0]]);
  const job = {
    settings,
    normalizer,
    words: table.words,
    symbols: symbols.lists,
    learningRate: LEARNING_RATE,
    warmUpStepCount: WARM_UP_STEP_COUNT,
  };
  writeFileSync(
    join(temporaryDirectory, "job.json"),
    JSON.stringify({ ...job, entries: listPairs(glossary), singleEntries: listPairs(singleEntries) }),
  );
  const peer = await runPeer<{
    packed: Training;
    bucketed: Training;
    bfloat16: Training;
    single: number;
    batch: number;
  }>("cte_speed.py", [temporaryDirectory]);

  const peerSeconds: Record<string, number> = {
    "PyTorch, packed sequences, float32": peer.packed.seconds,
    "PyTorch, length buckets, float32": peer.bucketed.seconds,
    "PyTorch, length buckets, bfloat16": peer.bfloat16.seconds,
  };
  yield {
    job: `CTE: ${STEP_COUNT} training steps of ${batchSize} definitions`,
    seconds: xinci.seconds,
    peerSeconds,
    goal: 2,
    note: `last loss ${formatLastLoss(xinci)}, against ${formatLastLoss(peer.packed)} with packed sequences`,
  };
  yield {
    job: "CTE: embed one word",
    seconds: singleSeconds / SINGLE_ENTRY_COUNT,
    peerSeconds: { "PyTorch with jieba": peer.single },
    goal: 2,
  };
  yield {
    job: `CTE: embed ${GLOSSARY_SIZE.toLocaleString("en")} words`,
    seconds: batchSeconds,
    peerSeconds: { "PyTorch with jieba": peer.batch },
    goal: 2,
  };
};

export default runSuite;
