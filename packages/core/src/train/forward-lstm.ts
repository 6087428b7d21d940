import { dense } from "../layers.ts";
import type { Tensor } from "../ops.ts";
import type { EagerOps } from "./eager.ts";

/**
 * The final hidden state of a unidirectional LSTM for each sequence of indices into `rows`: [sequences,
 * units]. Each step processes only the sequences that have not ended, so padding costs nothing.
 */
export function computeFinalLstmStates(
  ops: EagerOps,
  name: string,
  { rows, sequences, units }: { rows: Tensor; sequences: readonly (readonly number[])[]; units: number },
): Tensor {
  const createIndices = (values: number[]) =>
    ops.constant({ shape: [values.length], data: Int32Array.from(values) });
  // The gates are input, output, forget and cell, as in the BiLSTM.
  const projected = dense(ops, `${name}.input`, rows, { from: ops.getShape(rows)[1], to: 4 * units });
  const recurrent = ops.parameter(`${name}.recurrent`, [units, 4 * units], {
    deviation: 1 / Math.sqrt(3 * units),
  });

  let activeSequences = [...sequences.keys()].sort((a, b) => sequences[b].length - sequences[a].length);
  const finalRows = sequences.map(() => 0);
  const states: Tensor[] = [];
  let cell: Tensor | undefined;
  for (let step = 0, stateCount = 0; activeSequences.length > 0; step++) {
    const sliceActive = (state: Tensor) => ops.slice(state, 0, 0, activeSequences.length);
    let gates = ops.gather(projected, createIndices(activeSequences.map((index) => sequences[index][step])));
    if (step > 0) gates = ops.add(gates, ops.matMul(sliceActive(states[step - 1]), recurrent));
    const sliceGate = (index: number) => ops.slice(gates, 1, index * units, units);
    const cellUpdate = ops.mul(ops.sigmoid(sliceGate(0)), ops.tanh(sliceGate(3)));
    cell = cell ? ops.add(cellUpdate, ops.mul(ops.sigmoid(sliceGate(2)), sliceActive(cell))) : cellUpdate;
    states.push(ops.mul(ops.sigmoid(sliceGate(1)), ops.tanh(cell)));
    for (const index of activeSequences) finalRows[index] = stateCount++;
    activeSequences = activeSequences.filter((index) => sequences[index].length > step + 1);
  }
  return ops.gather(ops.concat(states, 0), createIndices(finalRows));
}
