"""A float32 BiLSTM-CRF in PyTorch, trained on the batches of the `tasks` speed suite: DIRECTORY plain|tuned."""

import torch
from torch import nn

from training_shared import BiLstm, load_linear, read_job, time_training


class BiLstmCrf(nn.Module):
    def __init__(self, weights, dropout, tuned):
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.lstm = BiLstm(weights, "lstm", tuned)
        self.emissions = load_linear(weights, "emissions")
        # The last row holds the start scores, and the last column the end scores.
        self.transitions = nn.Parameter(weights["transitions"])

    def forward(self, rows, indices, lengths, tags):
        states = self.lstm(self.dropout(rows)[indices], lengths)
        emissions = self.emissions(self.dropout(states))
        mask = torch.arange(tags.shape[1]) < lengths[:, None]
        transitions, starts, ends = self.transitions[:-1, :-1], self.transitions[-1, :-1], self.transitions[:-1, -1]

        score = (emissions.gather(2, tags[..., None])[..., 0] * mask).sum(1)
        score = score + (transitions[tags[:, :-1], tags[:, 1:]] * mask[:, 1:]).sum(1)
        score = score + starts[tags[:, 0]] + ends[tags[torch.arange(len(tags)), lengths - 1]]

        steps = emissions.unbind(1)
        alpha = starts + steps[0]
        for step, is_active in zip(steps[1:], mask[:, 1:, None].unbind(1)):
            alpha = torch.where(is_active, torch.logsumexp(alpha[:, :, None] + transitions, 1) + step, alpha)
        return (torch.logsumexp(alpha + ends, 1) - score).mean()


job, weights, vectors, tuned = read_job()
batches = []
for index, batch in enumerate(job["batches"]):
    tags = nn.utils.rnn.pad_sequence([torch.tensor(path) for path in batch["paths"]], batch_first=True)
    lengths = torch.tensor([len(path) for path in batch["paths"]])
    batches.append((vectors[str(index)], torch.tensor(batch["indices"]).view(tags.shape), lengths, tags))
time_training(BiLstmCrf(weights, job["dropout"], tuned), batches)
