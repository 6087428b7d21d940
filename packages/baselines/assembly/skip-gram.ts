// Skip-gram, fastText and cw2vec: each word of a window predicts its centre, against the same negatives.
import { sampleOutputRows, trainPrediction } from "./negative-sampling";
import { nextRandomInteger } from "./random";
import {
  addToRows,
  gatherList,
  getInputRow,
  getItem,
  subtractScaled,
  sumRows,
  getWorkVector,
  getZeroVector,
} from "./matrix";
import { forEachSentence, subsampleSentence } from "./sentences";
import { inputRows, listsPerWord, vectorBytes, window } from "./settings";

export function trainSkipGram(length: u32): void {
  forEachSentence(length, trainSentence);
}

// A word with features is composed once as it enters the window, and trained as one vector. Its update is
// distributed as it leaves, so its rows are read and written once rather than once for each neighbour.

/** The composed vector of the word at a position. Its initial value is stored after it. */
function getWindowVector(position: i32): u32 {
  return getWorkVector(2 * (position % (2 * window + 1)));
}

function composeVector(words: u32, position: i32): void {
  const count = gatherList(0, getItem(words, position), 0);
  const vector = getWindowVector(position);
  sumRows(vector, inputRows, count, 1 / f32(count));
  subtractScaled(vector + vectorBytes, vector, getZeroVector(), 1);
}

/** As in fastText, each row receives the full update, so that their mean changes by that update. */
function distributeUpdate(words: u32, position: i32): void {
  const vector = getWindowVector(position);
  subtractScaled(vector, vector, vector + vectorBytes, 1);
  addToRows(vector, inputRows, gatherList(0, getItem(words, position), 0), 1);
}

function trainSentence(words: u32, count: i32): void {
  count = subsampleSentence(words, count);
  if (count < 2) return;
  const hasFeatures = listsPerWord > 0;
  let composedCount = 0;
  let distributedCount = 0;
  for (let centre = 0; centre < count; centre++) {
    if (hasFeatures) {
      while (distributedCount < centre - window) distributeUpdate(words, distributedCount++);
      while (composedCount < min(count, centre + window + 1)) composeVector(words, composedCount++);
    }
    sampleOutputRows(getItem(words, centre));
    const windowRadius = 1 + i32(nextRandomInteger(window));
    for (let i = max(0, centre - windowRadius), end = min(count, centre + windowRadius + 1); i < end; i++) {
      if (i === centre) continue;
      const vector = hasFeatures ? getWindowVector(i) : getInputRow(getItem(words, i));
      trainPrediction(vector, vector);
    }
  }
  while (distributedCount < composedCount) distributeUpdate(words, distributedCount++);
}
