import type { Comparison } from "./harness.ts";

export const TABLE_HEADER =
  "| job | xinci | fastest peer | ratio | goal | note |\n| --- | --- | --- | --- | --- | --- |";

export function formatSeconds(seconds: number): string {
  return seconds < 1
    ? `${Number((seconds * 1000).toPrecision(3))} ms`
    : `${Number(seconds.toPrecision(3))} s`;
}

/** Formats a Markdown table row. The peer's slower modes are listed in the note. */
export function formatComparison({ job, seconds, peerSeconds, goal, note }: Comparison): string {
  const peers = Object.entries(peerSeconds).sort(([, a], [, b]) => a - b);
  const [fastestPeer, ...slowerPeers] = peers.map(([name, time]) => `${name}: ${formatSeconds(time)}`);
  const ratio = peers[0][1] / seconds;
  const verdict = goal ? `${goal}×${ratio < goal ? ", missed" : ""}` : "";
  const notes = [note, ...slowerPeers].filter(Boolean).join("; ");
  return `| ${[job, formatSeconds(seconds), fastestPeer, `${ratio.toFixed(1)}×`, verdict, notes].join(" | ")} |`;
}
