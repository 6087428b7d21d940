import { XinciError } from "@xinci/io";

/** Throws unless the value of `option` is an integer from `min` to `max`. Infinity counts as an integer. */
export function checkInteger(option: string, value: number, min: number, max = Infinity): void {
  if (Math.floor(value) === value && value >= min && value <= max) return;
  const range = max === Infinity ? `of at least ${min}` : `from ${min} to ${max}`;
  throw new XinciError("INVALID_OPTION", `${option} must be an integer ${range}, not ${value}.`, {
    details: { option, value },
  });
}
