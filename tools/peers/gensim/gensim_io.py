"""Times gensim at reading, writing and searching a table, and prints one line of JSON."""

import argparse
import json
import time

from gensim.models import KeyedVectors

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("table", help="word2vec binary if it ends in .bin, else text")
parser.add_argument("--limit", type=int, help="read only the first words")
parser.add_argument("--runs", type=int, default=1, help="report the fastest of this many runs")
parser.add_argument("--save", help="also write the table: .bin, gensim's native .kv, or text")
parser.add_argument("--queries", help="also find the ten nearest words to each word of this JSON list")
options = parser.parse_args()


def time_fastest_run(callback):
    seconds = []
    for _ in range(options.runs):
        start = time.perf_counter()
        result = callback()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def load_table():
    return KeyedVectors.load_word2vec_format(options.table, binary=options.table.endswith(".bin"), limit=options.limit)


def save_table():
    if options.save.endswith(".kv"):
        table.save(options.save)
    else:
        table.save_word2vec_format(options.save, binary=options.save.endswith(".bin"))


report = {}
report["load"], table = time_fastest_run(load_table)
if options.save:
    report["save"], _ = time_fastest_run(save_table)
if options.queries:
    with open(options.queries, encoding="utf-8") as file:
        queries = json.load(file)
    table.fill_norms()
    report["search"], _ = time_fastest_run(lambda: [table.most_similar(word, topn=10) for word in queries])
print(json.dumps(report))
