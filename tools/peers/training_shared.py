"""Shared by tagger_train.py and bimpm_train.py: loading xinci's weights into PyTorch layers, and the timed training loop."""

import json
import sys
import time

import torch
from safetensors.torch import load_file
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

# xinci's gates are input, output, forget, cell; PyTorch's are input, forget, cell, output.
GATE_ORDER = [0, 2, 3, 1]
RUN_COUNT = 2


def read_job():
    """Returns the job, weights and vectors that the speed suite wrote, and whether to run the tuned variant."""
    directory, variant = sys.argv[1:]
    with open(f"{directory}/job.json") as file:
        job = json.load(file)
    return job, load_file(f"{directory}/weights.safetensors"), load_file(f"{directory}/vectors.safetensors"), variant == "tuned"


def load_linear(weights, name):
    layer = nn.Linear(*weights[f"{name}.weight"].shape)
    layer.load_state_dict({"weight": weights[f"{name}.weight"].T, "bias": weights[f"{name}.bias"]})
    return layer


def load_lstm(directions):
    """Each direction is (input [gates, in, units], recurrent [gates, units, units], bias [gates, units])."""
    _, width, units = directions[0][0].shape
    layer = nn.LSTM(width, units, batch_first=True, bidirectional=len(directions) == 2)
    state = {}
    for suffix, (input_weight, recurrent, bias) in zip(["l0", "l0_reverse"], directions):
        state[f"weight_ih_{suffix}"] = input_weight[GATE_ORDER].mT.flatten(0, 1)
        state[f"weight_hh_{suffix}"] = recurrent[GATE_ORDER].mT.flatten(0, 1)
        state[f"bias_ih_{suffix}"] = bias[GATE_ORDER].flatten()
        state[f"bias_hh_{suffix}"] = torch.zeros(4 * units)
        getattr(layer, f"bias_hh_{suffix}").requires_grad = False
    layer.load_state_dict(state)
    return layer


class BiLstm(nn.Module):
    """Plain: packed sequences. Tuned: two unidirectional LSTMs on padded batches, which lets PyTorch use oneDNN."""

    def __init__(self, weights, name, tuned):
        super().__init__()
        recurrent = weights[f"{name}.recurrent"]
        units = recurrent.shape[-1]
        input_weight = weights[f"{name}.input"].view(-1, 4, 2, units).permute(1, 2, 0, 3)
        bias = weights[f"{name}.bias"].view(4, 2, units)
        directions = [(input_weight[:, direction], recurrent[:, direction], bias[:, direction]) for direction in range(2)]
        self.layers = nn.ModuleList([load_lstm([parameters]) for parameters in directions] if tuned else [load_lstm(directions)])

    def forward(self, x, lengths):
        if len(self.layers) == 1:
            packed = pack_padded_sequence(x, lengths, batch_first=True, enforce_sorted=False)
            return pad_packed_sequence(self.layers[0](packed)[0], batch_first=True, total_length=x.shape[1])[0]
        rows = torch.arange(len(x))[:, None]
        reversed_indices = (lengths[:, None] - 1 - torch.arange(x.shape[1])) % x.shape[1]
        backwards = self.layers[1](x[rows, reversed_indices])[0][rows, reversed_indices]
        return torch.cat([self.layers[0](x)[0], backwards], -1)


def time_training(model, batches):
    """Prints the first batch's loss and gradient norm without dropout, and the time to train on all batches."""
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    loss = model.eval()(*batches[0])
    loss.backward()
    result = {"loss": loss.item(), "gradientNorm": nn.utils.clip_grad_norm_(parameters, 1).item()}

    model.train()
    optimiser = torch.optim.Adam(parameters, lr=1e-3, fused=True)
    times = []
    for _ in range(RUN_COUNT):
        start = time.perf_counter()
        for batch in batches:
            optimiser.zero_grad()
            model(*batch).backward()
            nn.utils.clip_grad_norm_(parameters, 1)
            optimiser.step()
        times.append(time.perf_counter() - start)
    print(json.dumps({**result, "seconds": min(times)}))
