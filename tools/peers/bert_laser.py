"""Prints a test fixture from a small PyTorch encoder with LASER's architecture: python bert_laser.py > laser.json"""

import json

import torch
from torch import nn

SENTENCES = [[4, 5, 6, 7, 2], [3, 2], [2]]

torch.manual_seed(1)
encoder = nn.ModuleDict({"embed_tokens": nn.Embedding(8, 3), "lstm": nn.LSTM(3, 2, num_layers=2, bidirectional=True)})
with torch.no_grad():
    for parameter in encoder.parameters():
        parameter.copy_(torch.randn_like(parameter).round(decimals=2))
    vectors = [encoder.lstm(encoder.embed_tokens(torch.tensor(ids)))[0].amax(0).tolist() for ids in SENTENCES]
weights = {
    name: {"shape": list(tensor.shape), "data": [round(value, 2) for value in tensor.flatten().tolist()]}
    for name, tensor in encoder.state_dict().items()
}
print(json.dumps({"weights": weights, "sentences": SENTENCES, "vectors": vectors}))
