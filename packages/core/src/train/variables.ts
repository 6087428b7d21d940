import { FLOAT, type Handle, type Kernels } from "./kernels.ts";

/** TensorFlow's `shared_name` for an unshared variable, which is freed with its handle. */
const ANONYMOUS_NAME = "cd2c89b7-88b7-44c8-ad83-06c2a9158347";
const FLOAT_ATTRIBUTES = { dtype: { type: FLOAT } };

/** Creates a tensor that can be updated in place. A size of -1 in `shape` is dynamic. */
export function createVariable(kernels: Kernels, shape: readonly number[]): Handle {
  return kernels.run("VarHandleOp", [], {
    ...FLOAT_ATTRIBUTES,
    shape: { shape },
    shared_name: ANONYMOUS_NAME,
  });
}

export function assignVariable(kernels: Kernels, variable: Handle, value: Handle): void {
  kernels.runMany("AssignVariableOp", [variable, value], 0, FLOAT_ATTRIBUTES);
}

/** The variable's value, or the given rows of it. */
export function readVariable(kernels: Kernels, variable: Handle, rows?: Handle): Handle {
  return rows
    ? kernels.run("ResourceGather", [variable, rows], FLOAT_ATTRIBUTES)
    : kernels.run("ReadVariableOp", [variable], FLOAT_ATTRIBUTES);
}

/** Calls `update` with temporary variables that hold the distinct `rows` of each matrix, then writes them back. */
export function updateRows(
  kernels: Kernels,
  matrices: readonly Handle[],
  rows: Handle,
  update: (rowVariables: Handle[]) => void,
): void {
  const rowVariables = matrices.map((matrix) => {
    const [rowVariable, value] = [createVariable(kernels, [-1, -1]), readVariable(kernels, matrix, rows)];
    assignVariable(kernels, rowVariable, value);
    kernels.free([value]);
    return rowVariable;
  });
  update(rowVariables);
  matrices.forEach((matrix, index) =>
    kernels.runMany("ResourceScatterUpdate", [matrix, rows, readVariable(kernels, rowVariables[index])], 0),
  );
}
