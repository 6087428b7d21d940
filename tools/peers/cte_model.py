"""CTE's first stage in PyTorch, following the paper's equations. It reads and returns weights in xinci's layout."""

import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

# xinci orders an LSTM's gates input, output, forget, cell; PyTorch input, forget, cell, output.
TO_TORCH, TO_XINCI = [0, 2, 3, 1], [0, 3, 1, 2]
DIRECTIONS = ["l0", "l0_reverse"]


def load_lstm(weights, name):
    width, units = weights[f"{name}.input"].shape[0], weights[f"{name}.recurrent"].shape[-1]
    lstm = nn.LSTM(width, units, batch_first=True, bidirectional=True)
    for direction, suffix in enumerate(DIRECTIONS):
        parts = {
            "weight_ih": weights[f"{name}.input"].view(width, 4, 2, units)[:, TO_TORCH, direction].reshape(width, -1).T,
            "weight_hh": weights[f"{name}.recurrent"][TO_TORCH, direction].transpose(1, 2).reshape(-1, units),
            "bias_ih": weights[f"{name}.bias"].view(4, 2, units)[TO_TORCH, direction].reshape(-1),
            "bias_hh": torch.zeros(4 * units),
        }
        for part, value in parts.items():
            getattr(lstm, f"{part}_{suffix}").data.copy_(value)
        getattr(lstm, f"bias_hh_{suffix}").requires_grad_(False)
    return lstm


def get_lstm_gradients(lstm, name):
    def stack_directions(part):
        gradients = [getattr(lstm, f"{part}_{suffix}").grad.view(4, lstm.hidden_size, -1) for suffix in DIRECTIONS]
        return torch.stack(gradients, 1)[TO_XINCI]

    return {
        f"{name}.input": stack_directions("weight_ih").permute(3, 0, 1, 2),
        f"{name}.recurrent": stack_directions("weight_hh").transpose(2, 3),
        f"{name}.bias": stack_directions("bias_ih"),
    }


class Cte(nn.Module):
    def __init__(self, settings, weights, packed=True):
        super().__init__()
        self.settings, self.packed = settings, packed
        names = {name.split(".")[0] for name in weights if "Lstm" in name}
        self.lstms = nn.ModuleDict({name: load_lstm(weights, name) for name in names})
        self.weights = {name: nn.Parameter(value.clone()) for name, value in weights.items() if "Lstm" not in name}
        self.parameter_list = nn.ParameterList(self.weights.values())

    def get_gradients(self):
        gradients = {name: value.grad for name, value in self.weights.items()}
        for name, lstm in self.lstms.items():
            gradients.update(get_lstm_gradients(lstm, name))
        return gradients

    def apply_dense(self, name, x):
        return nn.functional.linear(x, self.weights[f"{name}.weight"].T, self.weights.get(f"{name}.bias"))

    def apply_lstm(self, name, x, lengths):
        if not self.packed:
            states, (last, _) = self.lstms[name](x)
            return states, last
        states, (last, _) = self.lstms[name](pack_padded_sequence(x, lengths, True, enforce_sorted=False))
        return pad_packed_sequence(states, True)[0], last

    def compute_preliminary_vector(self, batch):
        kind, mask = self.settings["characters"], batch["spellingMask"]
        if kind == "none":
            return self.weights["unknown"].expand(len(mask), -1)
        spellings = batch["spellings"]
        learned = nn.functional.embedding(batch["characterIds"][spellings], self.weights["characters"])
        characters = batch["characterVectors"][spellings] + learned
        if kind == "bilstm":
            pooled = torch.cat(list(self.apply_lstm("characterLstm", characters, batch["spellingLengths"])[1]), 1)
        else:
            kernel = self.weights["characterCnn.weight"].view(3, characters.shape[2], -1).permute(2, 1, 0)
            maps = torch.conv1d((characters * mask).transpose(1, 2), kernel, self.weights["characterCnn.bias"], padding=1)
            pooled = (maps.transpose(1, 2).relu() * mask).amax(1)
        return self.apply_dense("preliminary", pooled)

    def compute_attention(self, name, features, mask):
        return self.apply_dense(name, features.tanh()).masked_fill(mask == 0, -torch.inf).softmax(1)

    def forward(self, batch):
        settings, tokens, mask = self.settings, batch["tokens"], batch["mask"]
        known = batch["wordVectors"]
        is_oov = (tokens >= len(known))[..., None]
        words = torch.where(is_oov, self.compute_preliminary_vector(batch)[:, None], known[tokens.clamp(max=len(known) - 1)])
        if settings["pos"]:
            words = torch.cat([words, nn.functional.embedding(batch["tags"][tokens], self.weights["pos"])], 2)
        h = self.apply_lstm("wordLstm", words, batch["lengths"])[0]

        length = mask.sum(1, keepdim=True)
        alpha = delta = mask / length
        if settings["selfAttention"]:
            alpha = self.compute_attention("self.score", h @ self.weights["self.weight"] + self.weights["self.bias"], mask)
        mu = alpha * (length if settings["scaleByLength"] else 1) * h
        if settings["forwardAttention"]:
            previous = nn.functional.pad(mu, (0, 0, 1, -1))
            features = self.apply_dense("forward.previous", previous) + self.apply_dense("forward.present", mu)
            delta = self.compute_attention("forward.score", features + self.weights["forward.bias"], mask)
        return self.apply_dense("mlp.output", self.apply_dense("mlp.hidden", (delta * mu).sum(1)).relu())


def compute_loss(predicted, targets):
    return (predicted.float() - targets).square().sum(1).log1p().mean()


def cast_batch(arrays):
    """Converts the index inputs to integers. xinci writes every input as float32."""
    float_suffixes = ("Vectors", "Mask", "mask", "truths")
    return {name: value if name.endswith(float_suffixes) else value.long() for name, value in arrays.items()}
