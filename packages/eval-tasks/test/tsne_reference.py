"""Writes scikit-learn's t-SNE affinities, gradient and final divergence for random vectors.

python test/tsne_reference.py > src/words/tsne.fixture.json
"""

import json

import numpy as np
from sklearn.manifold import TSNE, _t_sne
from sklearn.metrics.pairwise import cosine_distances

POINT_COUNT = 12
PERPLEXITY = 3

random = np.random.default_rng(1)
vectors = random.integers(-9, 10, (POINT_COUNT, 5))
coordinates = random.normal(size=2 * POINT_COUNT).round(2)
distances = cosine_distances(vectors)
affinities = _t_sne._joint_probabilities(distances, PERPLEXITY, 0)
_, gradient = _t_sne._kl_divergence(coordinates, affinities, 1, POINT_COUNT, 2)
options = {"perplexity": PERPLEXITY, "method": "exact", "metric": "precomputed", "init": "random"}
# TSNE squares precomputed distances.
divergences = [TSNE(**options, random_state=seed).fit(distances**0.5).kl_divergence_ for seed in range(9)]
fixture = {
    "perplexity": PERPLEXITY,
    "vectors": vectors.tolist(),
    "coordinates": coordinates.tolist(),
    "affinities": affinities.round(8).tolist(),
    "gradient": gradient.round(8).tolist(),
    "medianDivergence": round(float(np.median(divergences)), 4),
}
print(json.dumps(fixture))
