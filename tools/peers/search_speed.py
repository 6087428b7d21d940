"""Times exact top-10 cosine search with NumPy and FAISS: python search_speed.py TABLE.safetensors QUERY_ROWS.json"""

import json
import sys
import timeit
from pathlib import Path

import faiss
import numpy as np
from safetensors.numpy import load_file

# One extra neighbour, because the nearest row is the query itself.
NEIGHBOUR_COUNT = 11
RUN_COUNT = 3

vectors = load_file(sys.argv[1])["vectors"].copy()
faiss.normalize_L2(vectors)
queries = vectors[json.loads(Path(sys.argv[2]).read_text())]
index = faiss.IndexFlatIP(vectors.shape[1])
index.add(vectors)


def search_with_numpy(batch):
    similarities = batch @ vectors.T
    rows = np.argpartition(similarities, -NEIGHBOUR_COUNT)[:, -NEIGHBOUR_COUNT:]
    return np.take_along_axis(rows, np.argsort(-np.take_along_axis(similarities, rows, 1)), 1)


def search_with_faiss(batch):
    return index.search(batch, NEIGHBOUR_COUNT)[1]


def time_search(search, batches):
    return min(timeit.repeat(lambda: [search(batch) for batch in batches], number=1, repeat=RUN_COUNT))


SEARCHES = {"NumPy": search_with_numpy, "FAISS IndexFlatIP": search_with_faiss}
report = {
    mode: {name: time_search(search, batches) for name, search in SEARCHES.items()}
    for mode, batches in {"single": queries[:, None], "batch": [queries]}.items()
}
print(json.dumps({**report, "neighbourRows": search_with_numpy(queries)[:, 1:].tolist()}))
