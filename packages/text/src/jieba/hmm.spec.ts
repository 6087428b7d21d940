import { expect, it, vi } from "vitest";
import { segmentWithHmm } from "./hmm.ts";

vi.mock("node:module", () => ({
  createRequire: () => () => {
    throw new Error("Cannot find native binding.");
  },
}));

it("names the platform when the prebuilt module is missing", () => {
  expect(() => segmentWithHmm("杭研", [])).toThrow(
    expect.objectContaining({
      code: "SEGMENTER_UNAVAILABLE",
      details: { platform: `${process.platform}-${process.arch}` },
    }),
  );
});
