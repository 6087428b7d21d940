// CBOW and JWE: the mean of a window's words predicts its centre, and so does the mean of each list of features.
import { sampleOutputRows, trainPrediction } from "./negative-sampling";
import { nextRandomInteger } from "./random";
import {
  addToRows,
  clearVector,
  gatherList,
  getInputRow,
  getItem,
  setItem,
  sumRows,
  getWorkVector,
} from "./matrix";
import { forEachSentence, subsampleSentence } from "./sentences";
import { inputRows, listsPerWord, window } from "./settings";

export function trainCbow(length: u32): void {
  forEachSentence(length, trainSentence);
}

/** As in word2vec, each row receives the full update, so that their mean changes by that update. */
function trainMeanPrediction(count: u32): void {
  if (count === 0) return;
  const mean = getWorkVector(0);
  const update = getWorkVector(1);
  sumRows(mean, inputRows, count, 1 / f32(count));
  clearVector(update);
  trainPrediction(mean, update);
  addToRows(update, inputRows, count, 1);
}

function trainSentence(words: u32, count: i32): void {
  count = subsampleSentence(words, count);
  if (count < 2) return;
  for (let centre = 0; centre < count; centre++) {
    sampleOutputRows(getItem(words, centre));
    const windowRadius = 1 + i32(nextRandomInteger(window));
    const first = max(0, centre - windowRadius);
    const end = min(count, centre + windowRadius + 1);

    let rows: u32 = 0;
    for (let i = first; i < end; i++) {
      setItem(inputRows, rows, getInputRow(getItem(words, i)));
      rows += u32(i !== centre);
    }
    trainMeanPrediction(rows);

    for (let list: u32 = 0; list < listsPerWord; list++) {
      rows = 0;
      for (let i = first; i < end; i++) if (i !== centre) rows = gatherList(list, getItem(words, i), rows);
      trainMeanPrediction(rows);
    }
  }
}
