export function formatCount(value: unknown): string {
  return Number(value).toLocaleString("en");
}

export function formatMegabyteCount(byteCount: unknown): string {
  return `${formatCount(Math.ceil(Number(byteCount) / 2 ** 20))} MB`;
}
