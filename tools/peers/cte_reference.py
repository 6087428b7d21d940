"""Fills in packages/cte-model/test/torch-reference.json: PyTorch's output, loss and gradients for each case there."""

import json
from pathlib import Path

import torch
from cte_model import Cte, cast_batch, compute_loss

path = Path(__file__).parents[2] / "packages/cte-model/test/torch-reference.json"
reference = json.loads(path.read_text())


def create_tensors(arrays):
    return {name: torch.tensor(a["data"], dtype=torch.float32).view(a["shape"]) for name, a in arrays.items()}


def round_values(tensor):
    return [round(value, 6) for value in tensor.flatten().tolist()]


batch = cast_batch(create_tensors(reference["batch"]))
weights = create_tensors(reference["weights"])
for case in reference["cases"]:
    case_weights = {name: weights[name] for name in case["gradients"]}
    if not case["settings"]["pos"]:
        case_weights["wordLstm.input"] = case_weights["wordLstm.input"][: batch["wordVectors"].shape[1]]
    model = Cte(case["settings"], case_weights)
    output = model(batch)
    loss = compute_loss(output, batch["truths"])
    loss.backward()
    gradients = {name: round_values(value) for name, value in sorted(model.get_gradients().items())}
    case.update(output=round_values(output), loss=loss.item(), gradients=gradients)
path.write_text(json.dumps(reference, separators=(",", ":")) + "\n")
