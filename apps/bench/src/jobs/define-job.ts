import type { Job, JobContext } from "@xinci/cell-runner";

/**
 * `name`, `version` and the property names of `Params` are hashed into cell keys, and the property names of `Result`
 * are stored in the score file, so renaming any of them invalidates cached scores. Increment `version` when the
 * result for the same parameters changes.
 */
export function defineJob<Params, Result>(
  name: string,
  version: number,
  run: (params: Params, context: JobContext) => Promise<Result>,
): Job<Params, Result> {
  return { name, version, run };
}
