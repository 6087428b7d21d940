"""Measures the peak memory of extending a generated 8B model: python hf_memory.py GLOSSARY WORK_DIRECTORY

The model has the hidden size and depth of Qwen2.5-7B, in bfloat16, with an untied output layer, and XLM-RoBERTa's tokenizer, so that
prediction runs as well as copying. Its layers are sparse files of zeros; the output takes 17 GB of disk.
"""

import json
import resource
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download

ROW_COUNT, HIDDEN_SIZE, LAYER_COUNT, LAYER_COLUMNS = 250_112, 3584, 28, 65_024
ROWS_PER_CHUNK = 4096


def write_shard(path, name, shape, is_random):
    byte_count = 2 * shape[0] * shape[1]
    header = json.dumps({name: {"dtype": "BF16", "shape": shape, "data_offsets": [0, byte_count]}}).encode()
    random = np.random.default_rng(1)
    with path.open("wb") as file:
        file.write(struct.pack("<Q", len(header)) + header)
        for start in range(0, shape[0] if is_random else 0, ROWS_PER_CHUNK):
            values = random.standard_normal((min(ROWS_PER_CHUNK, shape[0] - start), shape[1]), dtype=np.float32)
            file.write((values.view(np.uint32) >> 16).astype(np.uint16).tobytes())
        file.truncate(8 + len(header) + byte_count)


glossary, work_directory = sys.argv[1], Path(sys.argv[2])
source, output = work_directory / "source", work_directory / "output"
source.mkdir(parents=True)
shapes = {f"model.layers.{index}.weight": [HIDDEN_SIZE, LAYER_COLUMNS] for index in range(LAYER_COUNT)}
shapes |= dict.fromkeys(["model.embed_tokens.weight", "lm_head.weight"], [ROW_COUNT, HIDDEN_SIZE])
weight_map = {name: f"model-{index:05}.safetensors" for index, name in enumerate(shapes)}
for name, shape in shapes.items():
    write_shard(source / weight_map[name], name, shape, is_random=shape[0] == ROW_COUNT)
(source / "model.safetensors.index.json").write_text(json.dumps({"weight_map": weight_map}))
(source / "config.json").write_text(json.dumps({"model_type": "qwen2", "vocab_size": ROW_COUNT}))
shutil.copyfile(hf_hub_download("FacebookAI/xlm-roberta-base", "tokenizer.json"), source / "tokenizer.json")

cli = Path(__file__).resolve().parents[2] / "apps/cli/bin/xinci.js"
subprocess.run(["node", cli, "extend", glossary, "--vectors", source, "-o", output], check=True)
parameter_count = sum(rows * columns for rows, columns in shapes.values())
peak_megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
print(f"{parameter_count / 1e9:.1f}B parameters: peak resident memory {peak_megabytes:.0f} MiB")
for directory in (source, output):
    shutil.rmtree(directory)
