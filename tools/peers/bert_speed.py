"""Times Python's transformers on the jobs of the bert and large-model suites: python bert_speed.py JOB.json"""

import json
import sys
import time

import torch
from torch import nn
from torch.nn.functional import cross_entropy
from transformers import BertForPreTraining, BertModel, BertTokenizer


def time_call(callback, *arguments):
    start = time.perf_counter()
    result = callback(*arguments)
    return time.perf_counter() - start, result


def time_encoding(job):
    """Computes mean-pooled vectors of texts or text pairs in length-sorted batches, as sentence-transformers does."""
    tokenizer = BertTokenizer.from_pretrained(job["checkpoint"])
    model = BertModel.from_pretrained(job["checkpoint"], add_pooling_layer=False, num_hidden_layers=job["layers"]).eval()

    @torch.inference_mode()
    def encode(size):
        vectors = []
        for start in range(0, len(job["sentences"]), size):
            batch = job["sentences"][start : start + size]
            inputs = tokenizer(batch, padding=True, truncation=True, max_length=128, return_tensors="pt")
            mask = inputs["attention_mask"][..., None]
            vectors.append((model(**inputs).last_hidden_state.float() * mask).sum(1) / mask.sum(1))
        return torch.cat(vectors)

    results = {}
    for precision in ("float32", "bfloat16"):
        model.to(getattr(torch, precision))
        runs = [time_call(encode, size) for size in job["batchSizes"]]
        results[precision] = {"seconds": min(seconds for seconds, _ in runs), "vectors": runs[0][1].tolist()}
    return results


def time_training(job):
    """Runs SEMTS-BERT's training step on the same batches as xinci, with the same layers frozen."""
    model = BertForPreTraining.from_pretrained(
        job["checkpoint"], num_hidden_layers=job["layers"], hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
    ).train()
    for frozen in (model.bert.embeddings, *model.bert.encoder.layer[: job["freeze"]]):
        frozen.requires_grad_(False)
    hidden_size, embeddings = model.config.hidden_size, model.bert.embeddings.word_embeddings.weight
    score = nn.Sequential(nn.Linear(hidden_size, hidden_size), nn.Tanh(), nn.Linear(hidden_size, 1, bias=False))
    transform = nn.Sequential(nn.Linear(hidden_size, hidden_size), nn.GELU(), nn.LayerNorm(hidden_size))
    bias = nn.Parameter(torch.zeros(len(embeddings)))
    parameters = [p for p in (*model.parameters(), *score.parameters(), *transform.parameters(), bias) if p.requires_grad]
    optimiser = torch.optim.Adam(parameters, lr=1e-5, fused=True)

    def encode(batch, group):
        packed_indices = batch[f"{group}.packedIndices"]
        mask = batch[f"{group}.mask"][..., 0]
        return mask, model.bert(batch[f"{group}.ids"][packed_indices], mask, batch[f"{group}.segments"][packed_indices])

    def compute_loss(batch):
        mask, prefixes = encode(batch, "prefixes")
        states = prefixes.last_hidden_state
        semantics = (score(states).masked_fill(mask[..., None] == 0, -1e4).softmax(1) * states).sum(1)
        added = semantics[batch["longer"]] - semantics[batch["shorter"]]
        _, pairs = encode(batch, "pairs")
        masked = pairs.last_hidden_state.flatten(0, 1)[batch["pairs.paddedIndices"][batch["maskedIndices"]]]
        return (
            cross_entropy(transform(added) @ embeddings.T + bias, batch["finalWords"])
            + cross_entropy(model.cls.seq_relationship(pairs.pooler_output), batch["nextSentenceLabels"])
            + cross_entropy(model.cls.predictions(masked), batch["maskedWords"])
        )

    def run_step(batch, bfloat16):
        optimiser.zero_grad()
        with torch.autocast("cpu", dtype=torch.bfloat16, enabled=bfloat16):
            total = compute_loss(batch)
        total.backward()
        nn.utils.clip_grad_norm_(parameters, 1.0)
        optimiser.step()

    def time_fastest_step(batch, precision):
        return min(time_call(run_step, batch, precision == "bfloat16")[0] for _ in range(job["runCount"]))

    batches = [{name: torch.tensor(a["data"]).reshape(a["shape"]) for name, a in batch.items()} for batch in job["batches"]]
    return {name: sum(time_fastest_step(batch, name) for batch in batches) / len(batches) for name in ("float32", "bfloat16")}


with open(sys.argv[1], encoding="utf-8") as file:
    job = json.load(file)
print(json.dumps(time_training(job) if "batches" in job else time_encoding(job)))
