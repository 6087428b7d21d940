"""Times CTE in PyTorch on the weights, batches and glossary that the speed benchmark wrote to a directory."""

import json
import sys
import time
from pathlib import Path

import jieba.posseg
import torch
from cte_model import Cte, cast_batch, compute_loss
from safetensors.torch import load_file
from torch.nn.utils.rnn import pad_sequence

directory = Path(sys.argv[1])
job = json.loads((directory / "job.json").read_text())
weights = load_file(directory / "weights.safetensors")


def time_training(*, packed=False, bfloat16=False):
    batches = [cast_batch(load_file(path)) for path in sorted(directory.glob("batch-*.safetensors"))]
    model = Cte(job["settings"], weights, packed=packed)
    optimiser = torch.optim.Adam(model.parameters(), job["learningRate"], fused=True)
    losses = []
    for step, batch in enumerate(batches):
        if step == job["warmUpStepCount"]:
            start = time.perf_counter()
        with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
            loss = compute_loss(model(batch), batch["truths"])
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        losses.append(loss.item())
    return {"seconds": time.perf_counter() - start, "losses": losses}


word_indices = {word: index for index, word in enumerate(job["words"])}
unit_vectors = torch.nn.functional.normalize(load_file(directory / "table.safetensors")["vectors"])
normalized = (unit_vectors - torch.tensor(job["normalizer"]["mean"])) * job["normalizer"]["scale"]
# The last row is the zero vector for unknown words.
vectors = torch.cat([normalized, torch.zeros_like(normalized[:1])])
character_ids, tag_ids = ({symbol: index + 2 for index, symbol in enumerate(job["symbols"][kind])} for kind in ("characters", "tags"))


def collate_batch(texts):
    def pad_positions(sequences):
        lengths = torch.tensor([len(sequence) for sequence in sequences])
        positions = pad_sequence(torch.arange(int(lengths.sum())).split(lengths.tolist()), batch_first=True)
        return positions, lengths, (torch.arange(positions.shape[1]) < lengths[:, None]).float()[..., None]

    def look_up_vectors(words):
        return vectors[[word_indices.get(word, -1) for word in words]]

    characters = [character for word, _ in texts for character in word]
    pairs = [pair for _, tagged in texts for pair in tagged]
    spellings, spelling_lengths, spelling_mask = pad_positions([word for word, _ in texts])
    positions, lengths, mask = pad_positions([tagged for _, tagged in texts])
    oov_tokens = len(pairs) + torch.arange(len(texts))[:, None]
    return {
        "characterVectors": look_up_vectors(characters),
        "characterIds": torch.tensor([character_ids.get(character, 0) for character in characters]),
        "spellings": spellings,
        "spellingLengths": spelling_lengths,
        "spellingMask": spelling_mask,
        "wordVectors": look_up_vectors(pair.word for pair in pairs),
        "tags": torch.tensor([tag_ids.get(pair.flag, 0) for pair in pairs] + [1] * len(texts)),
        "tokens": torch.cat([oov_tokens, positions], 1),
        "lengths": lengths + 1,
        "mask": torch.cat([mask[:, :1], mask], 1),
    }


@torch.inference_mode()
def embed_entries(model, entries):
    texts = sorted(((word, jieba.posseg.lcut(text)[:127]) for word, text in entries), key=lambda text: len(text[1]))
    return [model(collate_batch(texts[index : index + 64])) for index in range(0, len(texts), 64)]


def time_call(callback):
    start = time.perf_counter()
    callback()
    return time.perf_counter() - start


result = {"packed": time_training(packed=True), "bucketed": time_training(), "bfloat16": time_training(bfloat16=True)}
model, entries, single_entries = Cte(job["settings"], weights), job["entries"], job["singleEntries"]
embed_entries(model, entries[:1])
result["single"] = time_call(lambda: [embed_entries(model, [entry]) for entry in single_entries]) / len(single_entries)
result["batch"] = time_call(lambda: embed_entries(model, entries))
print(json.dumps(result))
