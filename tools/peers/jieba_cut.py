"""Segments a UTF-8 file with jieba in its fastest mode, without the HMM and on every core: python jieba_cut.py FILE"""

import itertools
import json
import multiprocessing
import sys

import jieba

BATCH_LINE_COUNT = 1000


def count_tokens(lines):
    return sum(len(jieba.lcut(line, HMM=False)) for line in lines)


# Forked workers inherit the loaded dictionary.
jieba.initialize()
with open(sys.argv[1], encoding="utf-8") as file, multiprocessing.get_context("fork").Pool() as pool:
    token_count = sum(pool.imap_unordered(count_tokens, itertools.batched(file, BATCH_LINE_COUNT)))
print(json.dumps({"tokenCount": token_count}))
