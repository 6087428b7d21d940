"""
The usual Python baseline for an out-of-vocabulary word: the mean vector of its definition's words, with jieba and gensim.
It loads gensim's native format, which is the fastest, and prints one line of JSON with the embedding time.
"""

import argparse
import json
import time

from gensim.models import KeyedVectors

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("table", help="a .kv file")
parser.add_argument("--word", help="find the words nearest to this known word")
parser.add_argument("--glossary", help="embed the entries of this JSON Lines file")
parser.add_argument("--output", help="write their vectors as word2vec text; without it, find their nearest words")
options = parser.parse_args()

table = KeyedVectors.load(options.table, mmap="r")
report = {}
if options.word:
    table.most_similar(options.word)
if options.glossary:
    import jieba

    jieba.initialize()
    with open(options.glossary, encoding="utf-8") as file:
        entries = [json.loads(line) for line in file]
    start = time.perf_counter()
    vectors = [table.get_mean_vector(jieba.lcut(" ".join(entry["definitions"]))) for entry in entries]
    report["embed"] = time.perf_counter() - start
    if options.output:
        output_table = KeyedVectors(table.vector_size)
        output_table.add_vectors([entry["word"] for entry in entries], vectors)
        output_table.save_word2vec_format(options.output)
    else:
        for vector in vectors:
            table.similar_by_vector(vector, topn=5)
print(json.dumps(report))
