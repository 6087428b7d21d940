"""Prints the fixture that tests eval-tasks' metrics against SciPy and scikit-learn.

python tools/peers/metrics_reference.py > packages/eval-tasks/src/metrics/reference.json
"""

import json
import warnings

import numpy as np
from scipy.stats import spearmanr
from sklearn import metrics
from sklearn.dummy import DummyClassifier

CASE_COUNT = 8
random = np.random.default_rng(1)
# Some cases predict a class that never occurs, on purpose.
warnings.simplefilter("ignore")


def create_spearman_case(case):
    levels = 1000 if case % 2 else 4  # few levels produce ties
    a = random.integers(-levels, levels, 12)
    b = a * (case % 3 - 1) + random.integers(0, levels, 12)
    return {"a": a.tolist(), "b": b.tolist(), "rho": spearmanr(a, b).statistic}


def create_ndcg_case(case):
    gains = random.integers(0, 11, 14) * (random.random(14) < case / CASE_COUNT)
    descending_scores = -np.arange(len(gains))
    scores = {f"at{k}": metrics.ndcg_score([gains], [descending_scores], k=k) for k in (5, 10)}
    return {"gains": gains.tolist(), **scores}


def create_label_case(case):
    train, truth = (random.choice(3, 15, p=[0.2, 0.7, 0.1]) for _ in range(2))
    predicted = np.where(random.random(15) < case / CASE_COUNT, truth, random.integers(0, 1 + case % 4, 15))
    (precision,), (recall,), (f1,), _ = metrics.precision_recall_fscore_support(
        truth, predicted, labels=[1], zero_division=0
    )
    return {
        "train": train.tolist(),
        "truth": truth.tolist(),
        "predicted": predicted.tolist(),
        "scores": {
            "accuracy": metrics.accuracy_score(truth, predicted),
            "balanced": metrics.balanced_accuracy_score(truth, predicted),
            "majority": DummyClassifier(strategy="most_frequent").fit(train, train).score(truth, truth),
            "precision": precision,
            "recall": recall,
            "f1": f1,
        },
    }


factories = {"spearman": create_spearman_case, "ndcg": create_ndcg_case, "labels": create_label_case}
print(json.dumps({name: [create_case(case) for case in range(CASE_COUNT)] for name, create_case in factories.items()}))
