"""Trains gensim's word2vec on a segmented corpus, and prints one line of JSON with the elapsed time."""

import argparse
import json
import os
import time

import gensim

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("algorithm", choices=["skip-gram", "cbow"])
parser.add_argument("--corpus", required=True, help="UTF-8 text, one sentence per line, with spaces between words")
parser.add_argument("-o", "--output", required=True, help="word2vec binary if it ends in .bin, else text")
parser.add_argument("--dimension", type=int, default=100)
parser.add_argument("--window", type=int, default=5)
parser.add_argument("--min-count", type=int, default=5)
parser.add_argument("--negatives", type=int, default=5)
parser.add_argument("--sample", type=float, default=1e-4)
parser.add_argument("--epochs", type=int, default=5)
parser.add_argument("--rate", type=float, help="default: word2vec's, 0.025 for skip-gram and 0.05 for CBOW")
parser.add_argument("--threads", type=int, default=os.cpu_count())
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()

skip_gram = options.algorithm == "skip-gram"
model = gensim.models.Word2Vec(
    sg=int(skip_gram),
    vector_size=options.dimension,
    window=options.window,
    min_count=options.min_count,
    negative=options.negatives,
    sample=options.sample,
    alpha=options.rate or (0.025 if skip_gram else 0.05),
    workers=options.threads,
    seed=options.seed,
)

# corpus_file is gensim's fastest input: its threads read the file without the GIL.
start_time = time.perf_counter()
model.build_vocab(corpus_file=options.corpus)
vocabulary_time = time.perf_counter()
model.train(corpus_file=options.corpus, total_words=model.corpus_total_words, epochs=options.epochs)
end_time = time.perf_counter()
model.wv.save_word2vec_format(options.output, binary=options.output.endswith(".bin"))

print(
    json.dumps(
        {
            "version": gensim.__version__,
            "words": len(model.wv),
            "tokens": model.corpus_total_words,
            "seconds": end_time - start_time,
            "trainingSeconds": end_time - vocabulary_time,
            "tokensPerSecond": model.corpus_total_words * options.epochs / (end_time - vocabulary_time),
        }
    )
)
