// The scores that the papers report, keyed by our row labels. The other tables of the SEMTS-BERT paper were not available.

type ReportedScores = Record<string, number[] | undefined>;

/** wordsim-240, wordsim-296. The paper takes the first five rows from Cao et al. (2018). */
export const CTE_TABLE_2: ReportedScores = {
  "skip-gram": [44.2, 44.4],
  CBOW: [47.0, 50.2],
  GloVe: [45.5, 44.3],
  JWE: [48.0, 52.7],
  cw2vec: [50.4, 52.7],
  "EV-20, 5-shot": [46.3, 47.8],
  MIMIC17: [47.2, 49.5],
  "CTE, 1-shot": [47.7, 50.0],
  "CTE, 3-shot": [49.9, 53.2],
  "CTE, 5-shot": [50.1, 53.4],
};

/** Text classification, Boson, MSRA, POS, POS of out-of-vocabulary words. */
export const CTE_TABLE_3: ReportedScores = {
  "skip-gram": [95.63, 49.99, 86.01, 87.55, 62.86],
  CBOW: [96.97, 50.21, 86.82, 87.52, 62.17],
  GloVe: [97.05, 51.86, 86.77, 87.63, 63.04],
  MIMIC17: [97.66, 57.93, 88.42, 88.35, 70.65],
  CTEc: [97.82, 59.02, 89.23, 89.22, 72.31],
  CTE: [98.19, 61.17, 89.89, 90.36, 75.22],
  "CTE without characters": [97.7, 57.92, 88.49, 88.47, 63.11],
  "CTE without POS": [98.11, 60.88, 89.29, 90.01, 64.68],
  "CTE without self-attention": [97.69, 57.97, 88.51, 88.2, 62.89],
  "CTE without forward attention": [97.78, 58.93, 89.02, 89.14, 63.13],
  "CTE without the aggregator's CNN": [97.74, 58.52, 88.96, 88.49, 62.96],
};

export const CTE_TABLE_4: Record<string, string | undefined> = {
  "n-CTE, 1-shot": "经济报 经济网 评论部 中广网 科技网",
  "n-CTE, 3-shot": "经济网 京华网 中广网 人事网 俄通社",
  "n-CTE, 5-shot": "中广网 经济网 人大网 红网 论坛网",
  "l-CTE, 1-shot": "人民日报 千龙网 新华网 本报 工人日报",
  "l-CTE, 3-shot": "人民日报 经济网 法制日报 新华网 千龙网",
  "l-CTE, 5-shot": "新华网 法制网 经济网 人民日报 千龙网",
  "CTE, 1-shot": "人民日报 千龙网 新华网 本报 工人日报",
  "CTE, 3-shot": "新华网 论坛网 经济网 人大网 人民日报",
  "CTE, 5-shot": "新华网 青年网 中广网 科技网 经济网",
  gold: "新华网 中广网 中新网 正义网 经济网",
};

/** NDCG@5 and NDCG@10 of 人民网, 备付金 and 唢呐. */
export const CTE_TABLE_5: ReportedScores = {
  "n-CTE, 1-shot": [22.86, 25.19, 11.18, 22.63, 14.91, 20.52],
  "n-CTE, 3-shot": [27.69, 38.77, 21.32, 28.36, 32.58, 30.97],
  "n-CTE, 5-shot": [43.66, 50.65, 48.22, 49.49, 43.94, 49.65],
  "n-CTE, 7-shot": [45.32, 59.78, 51.98, 52.68, 46.01, 52.79],
  "l-CTE, 1-shot": [24.31, 30.26, 19.23, 25.43, 20.31, 28.17],
  "l-CTE, 3-shot": [26.71, 55.74, 45.89, 50.86, 34.55, 42.34],
  "l-CTE, 5-shot": [50.22, 63.31, 56.24, 60.49, 51.62, 56.47],
  "l-CTE, 7-shot": [55.19, 67.16, 58.62, 61.87, 52.66, 58.21],
  "CTE, 1-shot": [24.31, 30.26, 19.23, 25.43, 20.31, 28.17],
  "CTE, 3-shot": [50.24, 56.45, 51.65, 51.26, 45.88, 50.38],
  "CTE, 5-shot": [64.98, 68.97, 62.74, 65.46, 52.67, 59.77],
  "CTE, 7-shot": [69.95, 71.28, 65.67, 69.26, 55.01, 61.88],
};

/** Train, dev, test. */
export const SEMTS_TABLE_1 = {
  "Sentence_Len: long": [1571, 209, 195],
  "Sentence_Len: short": [2419, 288, 305],
  "Voice: passive": [311, 35, 37],
  "Voice: active": [3689, 461, 462],
  "BShift: shifted": [3993, 498, 499],
  "BShift: intact": [3993, 498, 499],
  "SubjNum: plural": [115, 21, 20],
  "SubjNum: singular": [3796, 466, 471],
};

/** Sentence_Len, BShift, Voice, SubjNum and their mean, converted from fractions to percentages. */
export const SEMTS_TABLE_2: ReportedScores = {
  "BERT cls": [43.1, 87.1, 92.7, 98.3, 80.3],
  "BERT max": [56.1, 77.9, 97.2, 82.9, 78.5],
  "BERT mean": [51.6, 68.7, 98.1, 82.5, 75.2],
  "fastText cls": [82.5, 50.5, 95.1, 95.7, 81.0],
  "fastText max": [78.1, 49.7, 92.6, 96.3, 79.2],
  "fastText mean": [80.4, 51.3, 95.0, 96.3, 80.8],
  sent2vec: [86.1, 50.9, 98.3, 96.5, 83.0],
  LASER: [93.8, 56.3, 95.0, 96.7, 85.5],
  "SBERT-WK": [93.6, 73.1, 93.8, 96.2, 89.2],
  "SEMTS-BERT": [95.9, 74.0, 95.6, 97.2, 90.7],
};

/** P, R, F and accuracy on BQ. */
export const SEMTS_TABLE_6: ReportedScores = {
  "TF-IDF, characters": [64.68, 60.94, 62.75, 63.83],
  "Text-CNN, characters": [67.77, 70.64, 69.17, 68.52],
  "Text-CNN, words": [69.61, 67.0, 68.28, 67.56],
  "Text-CNN, static + LASER": [68.96, 68.38, 68.67, 68.3],
  "Text-CNN, dynamic + LASER": [68.63, 67.09, 67.85, 68.87],
  "Text-CNN, static + SBERT-WK": [67.82, 69.42, 68.61, 68.22],
  "Text-CNN, dynamic + SBERT-WK": [68.38, 67.7, 68.04, 67.58],
  "Text-CNN, static + SEMTS-BERT": [67.91, 70.15, 69.01, 68.49],
  "Text-CNN, dynamic + SEMTS-BERT": [68.65, 69.01, 68.83, 67.37],
  "BiLSTM, characters": [75.04, 70.46, 72.68, 73.51],
  "BiLSTM, words": [74.79, 68.52, 71.52, 71.06],
  "BiLSTM, static + LASER": [72.68, 74.28, 73.47, 73.55],
  "BiLSTM, dynamic + LASER": [73.01, 73.39, 73.2, 72.73],
  "BiLSTM, static + SBERT-WK": [72.85, 72.73, 72.79, 73.28],
  "BiLSTM, dynamic + SBERT-WK": [72.63, 73.09, 72.86, 72.66],
  "BiLSTM, static + SEMTS-BERT": [73.94, 72.83, 73.38, 73.45],
  "BiLSTM, dynamic + SEMTS-BERT": [72.86, 73.1, 72.98, 72.89],
  "DIIN, characters": [81.58, 81.14, 81.36, 81.41],
  "DIIN, words": [81.71, 79.23, 80.45, 80.78],
  "DIIN, static + LASER": [81.5, 81.16, 81.33, 81.27],
  "DIIN, dynamic + LASER": [80.97, 81.33, 81.15, 80.85],
  "DIIN, static + SBERT-WK": [81.02, 81.5, 81.26, 81.29],
  "DIIN, dynamic + SBERT-WK": [81.91, 79.86, 80.87, 80.75],
  "DIIN, static + SEMTS-BERT": [81.07, 81.63, 81.35, 81.39],
  "DIIN, dynamic + SEMTS-BERT": [81.56, 80.11, 80.83, 80.91],
  "BiMPM, characters": [82.28, 81.18, 81.73, 81.85],
  "BiMPM, words": [81.35, 81.11, 81.22, 81.28],
  "BiMPM, static + LASER": [81.1, 82.31, 81.7, 81.15],
  "BiMPM, dynamic + LASER": [80.85, 82.2, 81.52, 80.86],
  "BiMPM, static + SBERT-WK": [80.93, 82.44, 81.68, 81.18],
  "BiMPM, dynamic + SBERT-WK": [81.09, 81.73, 81.41, 80.92],
  "BiMPM, static + SEMTS-BERT": [82.16, 81.3, 81.73, 81.77],
  "BiMPM, dynamic + SEMTS-BERT": [80.59, 81.45, 81.02, 81.13],
};
