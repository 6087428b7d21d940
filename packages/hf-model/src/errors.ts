import { XinciError } from "@xinci/io";

/** `reason` is a clause without a final period; `remedy` is a sentence. */
export function createUnsupportedError(source: string, reason: string, remedy: string): XinciError {
  return new XinciError("MODEL_UNSUPPORTED", `The model ${source} is not supported: ${reason}. ${remedy}`, {
    details: { source, reason },
  });
}
