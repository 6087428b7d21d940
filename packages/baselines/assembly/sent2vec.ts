// sent2vec: the mean of a sentence's other words and bigrams predicts each word. The sentence is summed once and
// each target's own rows are subtracted from the sum, so the cost is linear rather than quadratic in its length.
import { sampleOutputRows, trainPrediction } from "./negative-sampling";
import { nextRandomInteger } from "./random";
import {
  addScaled,
  addToRows,
  clearVector,
  getInputRow,
  getItem,
  setItem,
  subtractScaled,
  sumRows,
  getWorkVector,
} from "./matrix";
import { forEachSentence, isKeptBySubsampling } from "./sentences";
import { inputRows, listItems, listStarts, wordCount } from "./settings";

const DROPPED_BIGRAMS: u32 = 4;

export function trainSent2vec(length: u32): void {
  forEachSentence(length, trainSentence);
}

/** A word's list is its successors, sorted by id; each item has a row. Returns 0 if there is none. */
function findBigramRow(first: u32, second: u32): u32 {
  let low = getItem(listStarts, first);
  let high = getItem(listStarts, first + 1);
  while (low < high) {
    const middle = (low + high) >> 1;
    const successor = getItem(listItems, middle);
    if (successor === second) return getInputRow(wordCount + middle);
    if (successor < second) low = middle + 1;
    else high = middle;
  }
  return 0;
}

function trainSentence(words: u32, count: i32): void {
  if (count < 2) return;
  // Three lists: each position's bigram with the word before it, one target's own rows, and all the rows.
  const bigrams = inputRows;
  const targetRows = bigrams + 4 * (count + 1);
  const sentenceRows = targetRows + 4 * 6;
  let sentenceRowCount: u32 = 0;
  for (let i = 0; i < count; i++) {
    const kept = i > 0 && nextRandomInteger(max(u32(count), 2 * DROPPED_BIGRAMS)) >= DROPPED_BIGRAMS;
    const bigram = kept ? findBigramRow(getItem(words, i - 1), getItem(words, i)) : 0;
    setItem(bigrams, i, bigram);
    setItem(sentenceRows, sentenceRowCount++, getInputRow(getItem(words, i)));
    if (bigram) setItem(sentenceRows, sentenceRowCount++, bigram);
  }
  setItem(bigrams, count, 0);

  const sum = getWorkVector(0);
  const sentenceUpdate = getWorkVector(1);
  const mean = getWorkVector(2);
  const update = getWorkVector(3);
  sumRows(sum, sentenceRows, sentenceRowCount, 1);
  clearVector(sentenceUpdate);
  for (let i = 0; i < count; i++) {
    const target = getItem(words, i);
    if (!isKeptBySubsampling(target)) continue;
    let targetRowCount: u32 = 0;
    setItem(targetRows, targetRowCount++, getInputRow(target));
    for (let j = i; j <= i + 1; j++)
      if (getItem(bigrams, j)) setItem(targetRows, targetRowCount++, getItem(bigrams, j));
    const meanScale: f32 = 1 / f32(sentenceRowCount - targetRowCount);
    sumRows(mean, targetRows, targetRowCount, 1);
    subtractScaled(mean, sum, mean, meanScale);

    sampleOutputRows(target);
    clearVector(update);
    trainPrediction(mean, update);
    addScaled(sentenceUpdate, update, meanScale);
    // Every row receives the sentence's update at the end, so the target's part is subtracted from its own rows now.
    addToRows(update, targetRows, targetRowCount, -meanScale);
    addScaled(sum, update, -meanScale * f32(targetRowCount));
  }
  addToRows(sentenceUpdate, sentenceRows, sentenceRowCount, 1);
}
