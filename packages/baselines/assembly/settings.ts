// The thread sets these before it trains. An array is a byte offset into the memory.
/* oxlint-disable prefer-const */

/** The bytes of one vector, a multiple of 16. Padding stays zero. */
export let vectorBytes: u32 = 0;
/** The bytes from one row of `inputs` or `outputs` to the next. */
export let rowStride: u32 = 0;
export let wordCount: u32 = 0;
export let window: i32 = 0;
export let negatives: u32 = 0;
export let rate: f32 = 0;

/** A row for each word, then one for each feature. */
export let inputs: u32 = 0;
/** A row for each word. */
export let outputs: u32 = 0;
/** For each word, the probability that subsampling keeps it, scaled to 2^32. */
export let keepProbabilities: u32 = 0;
/** Walker's alias table of the noise distribution: for each word, a probability scaled to 2^32 and an alias. */
export let aliasTable: u32 = 0;
/** Each word has this many lists of numbers. List `l` of word `w` starts at `listStarts[l * wordCount + w]`. */
export let listsPerWord: u32 = 0;
export let listStarts: u32 = 0;
export let listItems: u32 = 0;

// The remaining arrays are thread-local.
export let batch: u32 = 0;
/** The addresses of negatives sampled in advance. */
export let negativeBuffer: u32 = 0;
/** The addresses of the target's row and the negatives'. */
export let outputRows: u32 = 0;
/** The addresses of the rows that make up a hidden vector. */
export let inputRows: u32 = 0;
/** Vectors: zeros, a sink for writes, then as many as the architecture needs. */
export let scratch: u32 = 0;
