"""A float32 BiMPM in PyTorch, trained on the batches of the `tasks` speed suite: DIRECTORY plain|tuned.

The plain variant follows the paper's equations, weighting the states by each perspective.
The tuned one gets the same cosines from matrix products, as xinci does.
"""

import torch
from torch import nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pack_padded_sequence, pad_sequence

from training_shared import BiLstm, load_linear, load_lstm, read_job, time_training

FUNCTIONS = ["full", "max-pooling", "attentive", "max-attentive"]
job, weights, vectors, tuned = read_job()


def compute_weighted_norms(x, w):
    return ((x * x) @ (w * w) + 1e-12).sqrt()


def match_aligned(a, b, w):
    """[batch, length, perspectives]; w is [width, perspectives]."""
    if tuned:
        return (a * b) @ (w * w) / (compute_weighted_norms(a, w) * compute_weighted_norms(b, w))
    a, b = a[:, :, None] * w.T, b[:, :, None] * w.T
    return (a * b).sum(-1) / (a.norm(dim=-1) * b.norm(dim=-1)).clamp(min=1e-12)


def match_all_pairs(a, b, w):
    """[batch, length of a, length of b, perspectives]"""
    if tuned:
        return (a[:, :, None] * b[:, None]) @ (w * w) / (compute_weighted_norms(a, w)[:, :, None] * compute_weighted_norms(b, w)[:, None])
    a, b = a[:, None] * w.T[:, None], b[:, None] * w.T[:, None]
    norm_products = a.norm(dim=-1)[..., None] * b.norm(dim=-1)[:, :, None]
    return (a @ b.mT / norm_products.clamp(min=1e-12)).permute(0, 2, 3, 1)


class BiMpm(nn.Module):
    def __init__(self):
        super().__init__()
        self.dropout = nn.Dropout(job["dropout"])
        self.characters = nn.Embedding.from_pretrained(weights["characters"], freeze=False)
        split_gates = lambda name: weights[name].unflatten(-1, (4, -1)).movedim(-2, 0)
        self.spelling = load_lstm([tuple(split_gates(f"spelling.{part}") for part in ["input.weight", "recurrent", "input.bias"])])
        self.context = BiLstm(weights, "context", tuned)
        self.perspectives = nn.ParameterList(weights[f"match.{name}"] for name in FUNCTIONS)
        self.aggregation = BiLstm(weights, "aggregation", tuned)
        self.prediction = load_linear(weights, "prediction")
        self.output = load_linear(weights, "output")

    def match_direction(self, states, lengths, direction):
        full, pooling, attentive, max_attentive = (w[direction] for w in self.perspectives)
        pairs, rows = len(states) // 2, torch.arange(len(states))
        padding = torch.arange(states.shape[1]) >= lengths[:, None]
        others, other_lengths, other_padding = (x.roll(pairs, 0) for x in (states, lengths, padding))

        ends = others[rows, other_lengths - 1] if direction == 0 else others[:, 0]
        match_matrix = match_all_pairs(*states.chunk(2), pooling)
        match_matrix = match_matrix.masked_fill((padding[:pairs, :, None] | padding[pairs:, None])[..., None], -1)
        unit_states = F.normalize(states, dim=-1)
        cosines = (unit_states @ unit_states.roll(pairs, 0).mT).masked_fill(other_padding[:, None], 0)
        means = cosines @ others / cosines.sum(-1, keepdim=True).masked_fill(padding[..., None], 1)
        nearest = others[rows[:, None], cosines.masked_fill(other_padding[:, None], -2).argmax(-1)]
        return [
            match_aligned(states, ends[:, None], full),
            torch.cat([match_matrix.max(2).values, match_matrix.max(1).values]),
            match_aligned(states, means, attentive),
            match_aligned(states, nearest, max_attentive),
        ]

    def forward(self, words, spellings, spelling_lengths, indices, lengths, labels):
        packed_spellings = pack_padded_sequence(self.characters(spellings), spelling_lengths, batch_first=True, enforce_sorted=False)
        rows = torch.cat([words, self.spelling(packed_spellings)[1][0][0]], -1)
        context = self.dropout(self.context(self.dropout(rows)[indices], lengths))
        matches = [part for direction, states in enumerate(context.chunk(2, -1)) for part in self.match_direction(states, lengths, direction)]
        forwards, backwards = self.aggregation(self.dropout(torch.cat(matches, -1)), lengths).chunk(2, -1)
        sentences = torch.cat([forwards[torch.arange(len(lengths)), lengths - 1], backwards[:, 0]], -1)
        features = torch.tanh(self.prediction(self.dropout(torch.cat(sentences.chunk(2), -1))))
        return F.cross_entropy(self.output(self.dropout(features)), labels)


def pad_ids(sequences):
    return pad_sequence([torch.tensor(ids) for ids in sequences], batch_first=True), torch.tensor([len(ids) for ids in sequences])


batches = []
for pairs in job["batches"]:
    ids, lengths = pad_ids([pair[side] for side in ["first", "second"] for pair in pairs])
    tokens, indices = ids.unique(return_inverse=True)
    spellings = pad_ids([job["spellings"][token] for token in tokens])
    batches.append((vectors["words"][tokens], *spellings, indices, lengths, torch.tensor([pair["label"] for pair in pairs])))
time_training(BiMpm(), batches)
