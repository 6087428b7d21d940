import { FLOAT, type Handle, type Kernels } from "./kernels.ts";
import { DIRECTION_COUNT, GATE_COUNT, KERNEL_GATE_ORDER, planSteps } from "./lstm-plan.ts";
import type { Backward } from "./tape.ts";

interface LstmInputs {
  /** Each distinct input times the input weights, plus the bias: [rows, gates × directions × units]. */
  projected: Handle;
  recurrent: Handle;
  indices: Handle;
  lengths: Handle;
  result: "states" | "final";
}

/** The activations of one time step: [directions × batch, units], except `hidden`: [1, directions, batch, units]. */
type StepActivations = [
  hidden: Handle,
  input: Handle,
  cell: Handle,
  forget: Handle,
  output: Handle,
  candidate: Handle,
  cellTanh: Handle,
];

/**
 * Returns a function from the gradients of a step's cell and hidden state to those of the previous cell and
 * the gates. The fused kernel takes one to two thirds of the time of twelve elementwise kernels. It reads
 * only the shapes of its input and weights, so those are uninitialised placeholders.
 */
function createStepGradient(kernels: Kernels, rowCount: number, units: number) {
  const createPlaceholder = (...shape: number[]) =>
    kernels.run("Empty", [kernels.getIntegers(shape)], { dtype: { type: FLOAT }, init: false });
  const [x, peephole] = [createPlaceholder(rowCount, 1), createPlaceholder(units)];
  const weights = [
    createPlaceholder(1 + units, GATE_COUNT * units),
    peephole,
    peephole,
    peephole,
    createPlaceholder(GATE_COUNT * units),
  ];
  return (previousCell: Handle, [, ...values]: StepActivations, cell: Handle, hidden: Handle) =>
    kernels.runMany(
      "LSTMBlockCellGrad",
      [x, previousCell, previousCell, ...weights, ...values, cell, hidden],
      5,
      {
        use_peephole: false,
      },
    );
}

/**
 * Runs both directions of an LSTM together, with a custom gradient. The forward pass stacks the gates on the
 * first axis, so that unstacking them copies nothing.
 */
export function runBiLstm(kernels: Kernels, lstm: LstmInputs): { output: Handle; backward: Backward } {
  const { projected, recurrent, result } = lstm;
  const units = recurrent.shape[2];
  const plan = planSteps(kernels.downloadIntegers(lstm.indices), kernels.downloadIntegers(lstm.lengths));
  const { batchSize, stepCount } = plan;
  const runKernel = (kernel: string, ...inputs: Handle[]) => kernels.run(kernel, inputs);
  const unstack = (x: Handle) => kernels.runMany("Unpack", [x], x.shape[0], { num: x.shape[0] });
  const reshapeToRows = (x: Handle) => kernels.reshape(x, [-1, units]);
  const groupByDirection = (x: Handle) => kernels.reshape(x, [DIRECTION_COUNT, -1, x.shape.at(-1)!]);

  const inputRows = reshapeToRows(projected);
  const activations: StepActivations[] = [];
  for (const indices of unstack(kernels.upload(plan.inputRows))) {
    const [previousHidden, , previousCell] = activations.at(-1) ?? [];
    activations.push(
      kernels.runInScope((): StepActivations => {
        const inputTerm = kernels.gather(inputRows, indices);
        const recurrentTerm =
          previousHidden &&
          kernels.reshape(kernels.multiplyMatrices(previousHidden, recurrent), inputTerm.shape);
        const gates = unstack(recurrentTerm ? runKernel("AddV2", inputTerm, recurrentTerm) : inputTerm);
        const [input, output, forget] = gates.slice(0, 3).map((gate) => runKernel("Sigmoid", gate));
        const candidate = runKernel("Tanh", gates[3]);
        const cellUpdate = runKernel("Mul", input, candidate);
        const cell = previousCell
          ? runKernel("AddV2", cellUpdate, runKernel("Mul", forget, previousCell))
          : cellUpdate;
        const cellTanh = runKernel("Tanh", cell);
        const hidden = kernels.reshape(runKernel("Mul", output, cellTanh), [
          1,
          DIRECTION_COUNT,
          batchSize,
          units,
        ]);
        return [hidden, input, cell, forget, output, candidate, cellTanh];
      }),
    );
  }

  const outputIndices = kernels.upload(result === "states" ? plan.outputToState : plan.finalStates);
  const [outputStates] = kernels.runInScope(() => {
    const hidden = activations.map(([state]) => state);
    const states = kernels.gather(reshapeToRows(kernels.concat(hidden, 0)), outputIndices);
    return [kernels.reshape(states, [...outputIndices.shape.slice(0, -1), DIRECTION_COUNT * units])];
  });

  const backward: Backward = (gradient) => {
    const stateGradients =
      result === "states"
        ? kernels.gather(reshapeToRows(gradient), kernels.upload(plan.stateToOutput))
        : runKernel(
            "UnsortedSegmentSum",
            kernels.reshape(gradient, [batchSize, DIRECTION_COUNT, units]),
            outputIndices,
            kernels.getInteger(stepCount * DIRECTION_COUNT * batchSize),
          );
    const outputGradients = unstack(kernels.reshape(stateGradients, [stepCount, -1, units]));
    const reorderGates = (x: Handle) => kernels.gather(x, kernels.getIntegers(KERNEL_GATE_ORDER));
    const transpose = (x: Handle, order: number[]) => runKernel("Transpose", x, kernels.getIntegers(order));
    const weights = kernels.reshape(transpose(reorderGates(recurrent), [1, 0, 3, 2]), [
      DIRECTION_COUNT,
      -1,
      units,
    ]);
    const previousStates = activations.slice(0, -1).map(([state]) => state);
    const recurrentInputs = groupByDirection(
      kernels.concat([runKernel("ZerosLike", activations[0][0]), ...previousStates], 2),
    );

    const computeStepGradient = createStepGradient(kernels, DIRECTION_COUNT * batchSize, units);
    const zeros = runKernel("ZerosLike", outputGradients[0]);
    const gateGradients: Handle[] = [];
    let [nextHiddenGradient, nextCellGradient]: (Handle | undefined)[] = [];
    for (let step = stepCount - 1; step >= 0; step--) {
      const [, , previousCell = zeros] = activations[step - 1] ?? [];
      const releasable = [nextHiddenGradient, nextCellGradient, ...activations[step]];
      [gateGradients[step], nextHiddenGradient, nextCellGradient] = kernels.runInScope(() => {
        const hidden = nextHiddenGradient
          ? runKernel("AddV2", outputGradients[step], nextHiddenGradient)
          : outputGradients[step];
        const [cell, rows] = computeStepGradient(
          previousCell,
          activations[step],
          nextCellGradient ?? zeros,
          hidden,
        );
        const gates = groupByDirection(rows);
        return [
          gates,
          step > 0 ? reshapeToRows(kernels.multiplyMatrices(gates, weights)) : undefined,
          cell,
        ] as const;
      });
      kernels.free(releasable.filter((handle) => handle !== undefined));
    }

    // With the steps concatenated along the batch axis, one product gives the recurrent weights' gradient.
    const allGateGradients = kernels.concat(gateGradients, 1);
    const rowGradients = runKernel(
      "UnsortedSegmentSum",
      kernels.reshape(allGateGradients, [DIRECTION_COUNT, -1, GATE_COUNT, units]),
      kernels.upload(plan.gradientRows),
      kernels.getInteger(inputRows.shape[0]),
    );
    const recurrentGradient = kernels.reshape(
      kernels.multiplyMatrices(recurrentInputs, allGateGradients, true),
      [DIRECTION_COUNT, units, GATE_COUNT, units],
    );
    return [
      kernels.reshape(rowGradients, projected.shape),
      reorderGates(transpose(recurrentGradient, [2, 0, 1, 3])),
    ];
  };
  return { output: outputStates, backward };
}
