"""Reference outputs from Python's transformers: python bert_reference.py CHECKPOINT TEXTS.json [--wk]

Prints each text's token ids and last hidden states, and with --wk its SBERT-WK vector.
"""

import json
import sys

import numpy as np
import torch
from transformers import BertModel, BertTokenizer


def unify_layers(layers, window=2):
    """One token's vector from its states in several layers, by QR decomposition as Wang and Kuo describe."""
    inverse_alignment, novelty = [], []
    for k, state in enumerate(layers):
        # As in the authors' code, a layer with fewer than `window` layers below it uses none of them.
        below = list(layers[k - window : k]) if k >= window else []
        neighbours = below + list(layers[k + 1 : k + window + 1])
        r = np.linalg.qr(np.stack(neighbours + [state], axis=1), mode="r")
        basis, projection = r[:-1, :-1], r[:-1, -1]
        alignment = (basis / np.linalg.norm(basis, axis=0)).mean(axis=1) @ projection / np.linalg.norm(projection)
        inverse_alignment.append(1 / (alignment * (len(neighbours) + 1)))
        novelty.append(abs(r[-1, -1]) / np.linalg.norm(state))
    return sum(np.array(part) / sum(part) for part in (inverse_alignment, novelty)) / 2 @ layers


def compute_sbert_wk(states):
    """states is [layers + 1, tokens, hidden size]."""
    tokens = states[(len(states) - 1) // 3 :, :-1].transpose(1, 0, 2).astype(np.float64)
    unit_vectors = tokens / np.linalg.norm(tokens, axis=2, keepdims=True)
    importance = (unit_vectors[:, 1:] * unit_vectors[:, :-1]).sum(axis=2).var(axis=1)
    return importance / importance.sum() @ np.stack([unify_layers(token) for token in tokens])


def round_values(array):
    return np.round(np.asarray(array, dtype=np.float64), 5).tolist()


checkpoint, texts_path = sys.argv[1:3]
tokenizer, model = BertTokenizer.from_pretrained(checkpoint), BertModel.from_pretrained(checkpoint).eval()
results = []
with open(texts_path, encoding="utf-8") as file, torch.inference_mode():
    for text in json.load(file):
        inputs = tokenizer(text, return_tensors="pt")
        states = torch.cat(model(**inputs, output_hidden_states=True).hidden_states).numpy()
        vectors = {"wk": round_values(compute_sbert_wk(states))} if "--wk" in sys.argv else {"states": round_values(states[-1])}
        results.append({"text": text, "ids": inputs["input_ids"][0].tolist(), **vectors})
print(json.dumps(results))
