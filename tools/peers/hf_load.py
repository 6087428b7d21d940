"""Checks that the Python libraries load an extended model: python hf_load.py SOURCE EXTENDED [LIBRARY]

LIBRARY is transformers (the default), sentence-transformers or model2vec. The checks are that each new term is one
token, that text without the terms has the same tokens and outputs as before, and that old weights are unchanged.
"""

import json
import sys
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file

PLAIN_TEXTS = ["今天天气很好，我们去公园散步。", "A podcast on iPods and tripods, 2nd edition."]


def load_transformers(directory):
    import transformers

    config = transformers.AutoConfig.from_pretrained(directory)
    model = getattr(transformers, config.architectures[0]).from_pretrained(directory, dtype=torch.float32).eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(directory)

    def encode(text):
        ids = torch.tensor([tokenizer(text).input_ids])
        decoder_inputs = {"decoder_input_ids": ids[:, :1]} if config.is_encoder_decoder else {}
        return model(input_ids=ids, **decoder_inputs)[0][0].numpy()

    return lambda text: tokenizer(text, add_special_tokens=False).input_ids, encode


def load_sentence_transformers(directory):
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(directory, device="cpu")

    def tokenize(text):
        encoding = model.tokenizer.encode(text, add_special_tokens=False)
        return getattr(encoding, "ids", encoding)

    return tokenize, model.encode


def load_model2vec(directory):
    from model2vec import StaticModel

    model = StaticModel.from_pretrained(directory)
    return lambda text: list(model.tokenize([text])[0]), model.encode


def check_weights(source, extended, first_new_id):
    for path in Path(source).glob("*.safetensors"):
        new_tensors = load_file(Path(extended) / path.name)
        for name, old in load_file(path).items():
            new = new_tensors[name]
            if not torch.equal(old, new[tuple(map(slice, old.shape))]):
                assert torch.equal(old[:first_new_id], new[:first_new_id]), f"{name} changed outside its padding"


LOADERS = {
    "transformers": load_transformers,
    "sentence-transformers": load_sentence_transformers,
    "model2vec": load_model2vec,
}

source, extended, library = (*sys.argv[1:], "transformers")[:3]
tokens = json.loads((Path(extended) / "xinci.json").read_text(encoding="utf-8"))["tokens"]
check_weights(source, extended, tokens[0]["id"])
torch.set_grad_enabled(False)
(old_tokenize, old_encode), (new_tokenize, new_encode) = LOADERS[library](source), LOADERS[library](extended)
for text in PLAIN_TEXTS:
    assert old_tokenize(text) == new_tokenize(text), f"the tokens of {text!r} changed"
    expected = old_encode(text)
    actual = new_encode(text)[..., : expected.shape[-1]]
    columns = slice(tokens[0]["id"] if expected.shape[-1] >= tokens[0]["id"] else None)
    np.testing.assert_allclose(actual[..., columns], expected[..., columns], atol=1e-3)
for token in tokens:
    term = token["term"]
    for text in [term, f"我们用 {term} 了。"] + ([] if term.isascii() else [f"我们用{term}了。"]):
        assert token["id"] in new_tokenize(text), f"{term} is not one token in {text!r}"
    assert np.isfinite(new_encode(text)).all(), f"the output for {text!r} is not finite"
print(f"{library}: {extended} has {len(tokens)} new tokens, and passes")
