import { createIntArray } from "../ops.ts";

export const GATE_COUNT = 4;
export const DIRECTION_COUNT = 2;
/** Permutes the gate order (input, output, forget, candidate) to that of TensorFlow's gradient kernel, and back. */
export const KERNEL_GATE_ORDER = [0, 3, 2, 1];

/**
 * Computes the gather indices of each time step. The backward direction reads its sequence reversed, so that
 * padding comes last in both directions, affects no valid state and needs no mask.
 */
export function planSteps(indices: Int32Array, lengths: Int32Array) {
  const batchSize = lengths.length;
  const stepCount = indices.length / batchSize;
  /**
   * The row of the projected inputs for each gate; `gradientRows` has the same in the layout of the gate
   * gradients.
   */
  const inputRows = createIntArray(stepCount, GATE_COUNT, DIRECTION_COUNT * batchSize);
  const gradientRows = createIntArray(DIRECTION_COUNT, stepCount * batchSize, GATE_COUNT);
  /** The output index of each step's state, and the inverse permutation. */
  const stateToOutput = createIntArray(stepCount * DIRECTION_COUNT * batchSize);
  const outputToState = createIntArray(batchSize, stepCount, DIRECTION_COUNT);
  const finalStates = createIntArray(batchSize, DIRECTION_COUNT);
  for (let step = 0; step < stepCount; step++) {
    for (let direction = 0; direction < DIRECTION_COUNT; direction++) {
      for (let row = 0; row < batchSize; row++) {
        const position =
          row * stepCount + (direction === 1 && step < lengths[row] ? lengths[row] - 1 - step : step);
        const stateIndex = (step * DIRECTION_COUNT + direction) * batchSize + row;
        stateToOutput.data[stateIndex] = position * DIRECTION_COUNT + direction;
        outputToState.data[position * DIRECTION_COUNT + direction] = stateIndex;
        if (step === lengths[row] - 1) finalStates.data[row * DIRECTION_COUNT + direction] = stateIndex;
        for (let gate = 0; gate < GATE_COUNT; gate++) {
          const gateOffset = gate * DIRECTION_COUNT + direction;
          const inputRow = indices[position] * GATE_COUNT * DIRECTION_COUNT + gateOffset;
          inputRows.data[(step * GATE_COUNT * DIRECTION_COUNT + gateOffset) * batchSize + row] = inputRow;
          gradientRows.data[
            ((direction * stepCount + step) * batchSize + row) * GATE_COUNT + KERNEL_GATE_ORDER[gate]
          ] = inputRow;
        }
      }
    }
  }
  return { batchSize, stepCount, inputRows, gradientRows, stateToOutput, outputToState, finalStates };
}
