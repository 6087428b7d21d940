import { createFloatArray, Random } from "@xinci/core";
import { initialWeights, Learner } from "@xinci/core/train";
import { VectorTable } from "@xinci/vectors";
import { expect, it } from "vitest";
import { createMatcherStage } from "../index.ts";

// Reference implementations of the papers' equations, for one pair, on nested arrays.

const random = new Random("models");
const WORDS = [..."abcdefghijklmnop"];
const table = VectorTable.from(
  WORDS,
  createFloatArray(WORDS.length, 3).data.map(() => random.nextNormal()),
  3,
);
const train = [
  { first: "abcdefghijk", second: "lmb", label: 1 },
  { first: "no", second: "pabco", label: 0 },
];

const createRange = (length) => [...Array(length).keys()];
const sumValues = (values) => values.reduce((total, value) => total + value, 0);
const multiplyVectors = (a, b) => a.map((value, index) => value * b[index]);
const addVectors = (a, b) => a.map((value, index) => value + b[index]);
const computeDot = (a, b) => sumValues(multiplyVectors(a, b));
const computeCosine = (a, b) => computeDot(a, b) / Math.sqrt(computeDot(a, a) * computeDot(b, b));
const transposeMatrix = (matrix) => matrix[0].map((_, index) => matrix.map((row) => row[index]));
const combineRows = (coefficients, rows) =>
  transposeMatrix(rows).map((column) => computeDot(coefficients, column));
const findColumnMaxima = (rows) => transposeMatrix(rows).map((column) => Math.max(...column));
const [sigmoid, relu] = [(x) => 1 / (1 + Math.exp(-x)), (x) => Math.max(x, 0)];
const unflattenArray = ([size, ...shape], data) =>
  shape.length === 0
    ? [...data]
    : createRange(size).map((index) =>
        unflattenArray(
          shape,
          data.subarray((index * data.length) / size, ((index + 1) * data.length) / size),
        ),
      );
const applyDense = (w, name, x) => addVectors(combineRows(x, w[`${name}.weight`]), w[`${name}.bias`]);

/** For each direction, its state at each position. */
function runBiLstm(w, name, inputs) {
  const units = w[`${name}.recurrent`][0][0].length;
  return [0, 1].map((direction) => {
    const orderSteps = (items) => (direction === 0 ? items : items.toReversed());
    let [hidden, cell] = [Array(units).fill(0), Array(units).fill(0)];
    const states = orderSteps(inputs).map((x) => {
      const projected = addVectors(combineRows(x, w[`${name}.input`]), w[`${name}.bias`]);
      const [i, o, f, c] = createRange(4).map((gate) =>
        addVectors(
          combineRows(hidden, w[`${name}.recurrent`][gate][direction]),
          projected.slice((gate * 2 + direction) * units),
        ),
      );
      cell = addVectors(
        multiplyVectors(f.map(sigmoid), cell),
        multiplyVectors(i.map(sigmoid), c.map(Math.tanh)),
      );
      return (hidden = multiplyVectors(o.map(sigmoid), cell.map(Math.tanh)));
    });
    return orderSteps(states);
  });
}

function runBiMpm(w, sentences) {
  const contexts = sentences.map((vectors) => runBiLstm(w, "context", vectors));
  const aggregated = [contexts, contexts.toReversed()].flatMap(([ownStates, other]) => {
    const matches = ownStates[0].map((_, index) =>
      [0, 1].flatMap((direction) => {
        const [state, others] = [ownStates[direction][index], other[direction]];
        const matchState = (name, partner) =>
          transposeMatrix(w[`match.${name}`][direction]).map((weights) =>
            computeCosine(multiplyVectors(weights, state), multiplyVectors(weights, partner)),
          );
        const cosines = others.map((partner) => computeCosine(state, partner));
        return [
          ...matchState("full", others.at(direction === 0 ? -1 : 0)),
          ...findColumnMaxima(others.map((partner) => matchState("max-pooling", partner))),
          ...matchState(
            "attentive",
            combineRows(
              cosines.map((value) => value / sumValues(cosines)),
              others,
            ),
          ),
          ...matchState("max-attentive", others[cosines.indexOf(Math.max(...cosines))]),
        ];
      }),
    );
    const [forwards, backwards] = runBiLstm(w, "aggregation", matches);
    return [...forwards.at(-1), ...backwards[0]];
  });
  return applyDense(w, "output", applyDense(w, "prediction", aggregated).map(Math.tanh));
}

function runDcnn(w, sentences) {
  const [u, v] = sentences.map((vectors) => {
    let rows = transposeMatrix(vectors.map((x) => applyDense(w, "rows", x))).map((row) => [row]);
    [7, 5].forEach((window, layer) => {
      const convolved = rows.map((maps, row) =>
        w[`layer${layer}.filters`][row].map((filter) =>
          createRange(maps[0].length + window - 1).map((end) =>
            computeDot(
              filter,
              maps.flatMap((map) => createRange(window).map((tap) => map[end - window + 1 + tap] ?? 0)),
            ),
          ),
        ),
      );
      const k = layer === 0 ? Math.max(4, Math.ceil(vectors.length / 2)) : 4;
      const biases = w[`layer${layer}.bias`].flat(2);
      rows = createRange(rows.length / 2).map((row) =>
        convolved[2 * row].map((map, index, maps) => {
          const folded = addVectors(map, convolved[2 * row + 1][index]);
          const threshold = folded.toSorted((a, b) => b - a)[k - 1];
          return folded
            .filter((value) => value >= threshold)
            .map((value) => Math.tanh(value + biases[row * maps.length + index]));
        }),
      );
    });
    return rows.flat(2);
  });
  const features = [
    ...u,
    ...v,
    ...u.map((value, index) => Math.abs(value - v[index])),
    ...multiplyVectors(u, v),
  ];
  return applyDense(w, "compare.output", applyDense(w, "compare.hidden", features).map(relu));
}

function runDiin(w, sentences) {
  const [first, second] = ["first", "second"].map((side, sideIndex) => {
    const embedded = sentences[sideIndex].map((vector) => {
      const matched = Number(sentences[1 - sideIndex].some((other) => other.join() === vector.join()));
      return createRange(2).reduce(
        (x, layer) => {
          const [gate, change] = ["gate", "change"].map((part) =>
            applyDense(w, `highway${layer}.${part}`, x),
          );
          return x.map(
            (value, index) => sigmoid(gate[index]) * relu(change[index]) + (1 - sigmoid(gate[index])) * value,
          );
        },
        addVectors(applyDense(w, "features", vector), combineRows([matched], [w["features.match"]])),
      );
    });
    const encoded = embedded.map((a) => {
      const attentionWeights = embedded.map((b) =>
        Math.exp(
          computeDot(w[`${side}.attention.key`], b) +
            computeDot(w[`${side}.attention.product`], multiplyVectors(a, b)),
        ),
      );
      const gates = applyDense(w, `${side}.fuse`, [
        ...a,
        ...combineRows(
          attentionWeights.map((value) => value / sumValues(attentionWeights)),
          embedded,
        ),
      ]);
      return a.map(
        (value, index) =>
          sigmoid(gates[a.length + index]) * value +
          sigmoid(gates[2 * a.length + index]) * Math.tanh(gates[index]),
      );
    });
    return createRange(16).map((index) => encoded[index] ?? encoded[0].map(() => 0));
  });
  const mapGrid = (size, computeCell) =>
    createRange(size).map((i) => createRange(size).map((j) => computeCell(i, j)));
  let grid = mapGrid(16, (i, j) => applyDense(w, "scale-down", multiplyVectors(first[i], second[j])));
  for (const block of createRange(3)) {
    for (const name of createRange(2).map((layer) => `block${block}.layer${layer}`)) {
      grid = mapGrid(grid.length, (i, j) => {
        const newChannels = w[`${name}.bias`].map((bias, to, { length }) => {
          const taps = createRange(9).map((tap) =>
            computeDot(
              grid[i + Math.floor(tap / 3) - 1]?.[j + (tap % 3) - 1] ?? [],
              w[`${name}.weight`].map((row) => row[tap * length + to]),
            ),
          );
          return relu(bias + sumValues(taps));
        });
        return [...grid[i][j], ...newChannels];
      });
    }
    grid = mapGrid(grid.length / 2, (i, j) =>
      findColumnMaxima(
        createRange(4).map((index) =>
          applyDense(w, `block${block}.transition`, grid[2 * i + (index >> 1)][2 * j + (index & 1)]),
        ),
      ),
    );
  }
  return applyDense(w, "output", grid.flat(2));
}

it.each([
  ["bimpm", runBiMpm],
  ["dcnn", runDcnn],
  ["diin", runDiin],
])("%s scores pairs as its paper's equations do", async (matcher, reference) => {
  const sizes = { hidden: 4, perspectives: 3, blockLayers: 2, growth: 2, maxLength: 16 };
  const stage = createMatcherStage({
    matcher,
    unit: "character",
    embeddings: "static",
    table,
    train,
    test: train,
    ...sizes,
  });
  const weights = initialWeights(stage.network, 1);
  for (const { data } of weights.values())
    data.forEach((_, index) => (data[index] += 0.2 * random.nextNormal()));
  using learner = new Learner(stage.network, weights);
  const { data } = await learner.predict(stage.collateBatch(stage.examples).inputs);

  const w = Object.fromEntries(
    [...weights].map(([name, array]) => [name, unflattenArray(array.shape, array.data)]),
  );
  const getVectors = (ids) => ids.map((id) => [...stage.vocabulary.rows[id]]);
  const expected = stage.examples.flatMap(({ first, second }) =>
    reference(w, [first, second].map(getVectors)),
  );
  expect(Math.abs(expected[0] - expected[2])).toBeGreaterThan(1e-3);
  expect([...data]).toEqual(expected.map((score) => expect.closeTo(score, 5)));
});
