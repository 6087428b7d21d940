/** The corpus is held in memory, at four bytes per token. */
export const MAX_TOKENS = 2_000_000_000;
/** Counted before rare words are dropped. */
export const MAX_DISTINCT_WORDS = 50_000_000;
/** In UTF-16 code units. A longer token, such as a URL or encoded data, is skipped. */
export const MAX_TOKEN_LENGTH = 100;
/** In tokens. A longer sentence is split. */
export const MAX_SENTENCE_LENGTH = 10_000;
/** WebAssembly's memory, minus one page so that no address wraps. */
export const MAX_MODEL_BYTES = 2 ** 32 - 2 ** 16;
export const MAX_WINDOW = 100;
export const MAX_NEGATIVES = 100;
export const MAX_THREADS = 256;
