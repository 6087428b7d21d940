import { createBar, createElement, createNumberLabel } from "./dom.ts";
import { messages } from "./language.ts";

/** Confidence is a predicted overlap@10, which is typically 0.15 and rarely above this value. */
const FULL_SCALE_CONFIDENCE = 0.4;

export function getConfidenceLevel(confidence: number): keyof typeof messages.levels {
  if (confidence < 0.05) return "guess";
  if (confidence < 0.1) return "weak";
  return confidence < 0.3 ? "typical" : "strong";
}

export function createConfidenceGauge(
  confidence: number,
  formatLevel = (label: string) => label,
): HTMLElement {
  const level = getConfidenceLevel(confidence);
  return createElement(
    "div",
    { className: `level ${level}` },
    createElement("span", {}, formatLevel(messages.levels[level])),
    createNumberLabel(confidence.toFixed(2)),
    createBar(confidence / FULL_SCALE_CONFIDENCE),
  );
}
