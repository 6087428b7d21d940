"""Compares ways to initialise new tokens: python hf_benchmark.py --data DIR --work-directory DIR --output FILE

For a model with Chinese word tokens, the held-out words are removed from its vocabulary and added back with
`xinci extend`. The measure is the cosine distance between the sentence embeddings of the original and the extended
model. A character-level model has no such tokens, so there the hidden state of a new token is compared with the mean
state of its characters. Every method's rows are written into the model that xinci produced, so all share its tokenizer.
"""

import argparse
import gzip
import json
import re
import subprocess
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import snapshot_download
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from transformers import AutoModel

ROOT = Path(__file__).resolve().parents[2]
MODELS = [
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "FacebookAI/xlm-roberta-base",
    "google-bert/bert-base-chinese",
]
CONTEXTS_PER_WORD = 2
CONTEXT_LENGTHS = range(8, 21)
CHARACTER_LEVEL_WORD_COUNT = 48
CORPUS_LINE_COUNT = 100_000
HAN_WORD = re.compile("[\u4e00-\u9fff]+")


def read_definitions(path):
    rows = (line.split("\t", 1) for line in path.read_text(encoding="utf-8").splitlines())
    return {row[0]: row[1] for row in rows if len(row) == 2 and len(row[0]) > 1 and HAN_WORD.fullmatch(row[0])}


def find_contexts(corpus_path, words, is_usable):
    """Up to CONTEXTS_PER_WORD short clauses for each word, as (word, clause)."""
    pattern, contexts = re.compile("|".join(words)), {word: [] for word in words}
    with gzip.open(corpus_path, "rt", encoding="utf-8") as file:
        for _, line in zip(range(CORPUS_LINE_COUNT), file):
            for clause in re.split(r"[。，！？；\s]", line):
                matches = pattern.findall(clause) if len(clause) in CONTEXT_LENGTHS else []
                clauses = contexts[matches[0]] if len(matches) == 1 else None
                if clauses is not None and len(clauses) < CONTEXTS_PER_WORD and clause not in clauses:
                    if is_usable(matches[0], clause):
                        clauses.append(clause)
    return [(word, clause) for word, clauses in contexts.items() for clause in clauses]


def load_tokenizer(directory):
    tokenizer = Tokenizer.from_file(str(directory / "tokenizer.json"))
    tokenizer.no_padding()
    return tokenizer


def write_model_without(source, directory, words):
    """Copies a Unigram model with the words' pieces renamed and their embeddings zeroed."""
    directory.mkdir()
    (directory / "config.json").write_bytes((source / "config.json").read_bytes())
    definition = json.loads((source / "tokenizer.json").read_text(encoding="utf-8"))
    pieces = definition["model"]["vocab"]
    removed_ids = [index for index, (piece, _) in enumerate(pieces) if piece.lstrip("▁") in words]
    for index in removed_ids:
        pieces[index][0] = f"<removed{index}>"
    (directory / "tokenizer.json").write_text(json.dumps(definition), encoding="utf-8")
    tensors = load_file(source / "model.safetensors")
    tensors[find_embedding_name(tensors)][removed_ids] = 0
    save_file(tensors, directory / "model.safetensors", {"format": "pt"})


def find_embedding_name(tensors):
    return next(name for name in tensors if name.endswith("word_embeddings.weight"))


def read_auxiliary_vectors(path, words):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        rows = (line.split(" ", 1) for line in file)
        return {word: np.array(values.split(), dtype=np.float32) for word, values in rows if word in words}


def compute_sparsemax(scores):
    ordered = scores.sort(descending=True).values
    thresholds = (ordered.cumsum(-1) - 1) / torch.arange(1, scores.shape[-1] + 1)
    support_sizes = (ordered > thresholds).sum(-1, keepdim=True)
    return (scores - thresholds.gather(-1, support_sizes - 1)).clamp(min=0)


def compute_focus_rows(words, vocabulary, embeddings, table_path):
    """FOCUS (Dobler and de Melo, 2023): a sparsemax over the auxiliary cosines to the tokens that the model has."""
    vectors = read_auxiliary_vectors(table_path, vocabulary.keys() | set(words))
    anchors = [word for word in vectors if word in vocabulary]
    queries, keys = (
        torch.nn.functional.normalize(torch.tensor(np.stack([vectors[word] for word in group])))
        for group in (words, anchors)
    )
    return compute_sparsemax(queries @ keys.T) @ embeddings[[vocabulary[word] for word in anchors]]


def encode_sequences(model, embeddings, sequences):
    """The last hidden states of each id sequence. Batches have one length, so nothing is padded."""
    states = [None] * len(sequences)
    for length in {len(ids) for ids in sequences}:
        indices = [index for index, ids in enumerate(sequences) if len(ids) == length]
        output = model(inputs_embeds=embeddings[torch.tensor([sequences[index] for index in indices])])
        for index, state in zip(indices, output.last_hidden_state):
            states[index] = state
    return states


def run_benchmark(name, data, definitions, directory, max_words, distill):
    source = Path(name if Path(name).is_dir() else snapshot_download(name, allow_patterns=["*.json", "*.safetensors"]))
    tokenizer = load_tokenizer(source)
    vocabulary = tokenizer.get_vocab()
    removed_words = [word for word in definitions if word in vocabulary][:max_words]
    contexts = find_contexts(
        data / "corpus/sogou-news.txt.gz",
        removed_words or list(definitions)[:CHARACTER_LEVEL_WORD_COUNT],
        lambda word, clause: all(token in tokenizer.encode(clause).tokens for token in ([word] if removed_words else word)),
    )
    words = list(dict.fromkeys(word for word, _ in contexts))
    base = directory / "base" if removed_words else source
    if not base.exists():
        write_model_without(source, base, set(words))
    glossary = directory / "glossary.tsv"
    glossary.write_text("".join(f"{word}\t{definitions[word]}\n" for word in words), encoding="utf-8")

    def run_xinci(program, command):
        output = directory / command
        if not output.exists():
            subprocess.run(["node", ROOT / program, command, glossary, "--vectors", base, "-o", output], check=True)
        tensors = load_file(output / "model.safetensors")
        return load_tokenizer(output), tensors[find_embedding_name(tensors)].clone()

    new_tokenizer, embeddings = run_xinci("apps/cli/bin/xinci.js", "extend")
    new_ids = [new_tokenizer.encode(word, add_special_tokens=False).ids[-1] for word in words]
    base_tokenizer = load_tokenizer(base)
    subword_ids = [
        [token_id for token_id in base_tokenizer.encode(word, add_special_tokens=False).ids if token_id != vocabulary.get("▁")]
        for word in words
    ]
    rows_by_method = {
        "matrix mean": embeddings[: len(vocabulary)].mean(0),
        "subword mean": torch.stack([embeddings[ids].mean(0) for ids in subword_ids]),
        "FOCUS": compute_focus_rows(words, base_tokenizer.get_vocab(), embeddings, data / "space/zh-news-300.vec.gz"),
        "xinci extend": embeddings[new_ids],
    }
    if distill and not removed_words:
        rows_by_method["xinci-train distill"] = run_xinci("apps/trainer/bin/xinci-train.js", "distill")[1][new_ids]

    model = AutoModel.from_pretrained(source).eval()

    def encode_contexts(context_tokenizer, matrix):
        """The mean state of each context, or of its word's tokens if the model is character-level."""
        encodings = [context_tokenizer.encode(clause) for _, clause in contexts]
        vectors = []
        states = encode_sequences(model, matrix, [encoding.ids for encoding in encodings])
        for (word, clause), encoding, state in zip(contexts, encodings, states):
            start = clause.index(word)
            is_selected = [bool(removed_words) or (end > start and begin < start + len(word)) for begin, end in encoding.offsets]
            vectors.append(state[torch.tensor(is_selected)].mean(0))
        return torch.stack(vectors)

    expected = encode_contexts(tokenizer, model.get_input_embeddings().weight)
    for method, rows in rows_by_method.items():
        embeddings[new_ids] = rows
        distances = 1 - torch.cosine_similarity(encode_contexts(new_tokenizer, embeddings).double(), expected.double())
        yield {
            "model": Path(name).name,
            "measure": "sentence embedding distance" if removed_words else "hidden state distance",
            "method": method,
            "value": float(f"{distances.mean():.3g}"),
            "tokenCount": len(words),
            "contextCount": len(contexts),
        }


parser = argparse.ArgumentParser()
parser.add_argument("--data", type=Path, required=True)
parser.add_argument("--output", type=Path, required=True)
parser.add_argument("--split", choices=["dev", "test"], default="test")
parser.add_argument("--models", nargs="+", default=MODELS)
parser.add_argument("--max-words", type=int, help="remove at most this many tokens from a model")
parser.add_argument("--distill", action="store_true", help="add xinci-train distill for character-level models")
parser.add_argument("--work-directory", type=Path, required=True, help="for models and results; a rerun resumes from it")
arguments = parser.parse_args()
torch.set_grad_enabled(False)
held_out_definitions = read_definitions(arguments.data / f"heldout/{arguments.split}.tsv")
results = []
for model_name in arguments.models:
    model_directory = arguments.work_directory / Path(model_name).name
    model_directory.mkdir(parents=True, exist_ok=True)
    results_path = model_directory / "results.json"
    if not results_path.exists():
        model_results = run_benchmark(model_name, arguments.data, held_out_definitions, model_directory, arguments.max_words, arguments.distill)
        results_path.write_text(json.dumps(list(model_results)), encoding="utf-8")
    results += json.loads(results_path.read_text(encoding="utf-8"))
for result in results:
    print(*result.values(), sep="\t")
arguments.output.write_text(json.dumps({"rows": results}, indent=2) + "\n", encoding="utf-8")
