"""Writes a small random Qwen2 with heads of width 64 in groups of three, as a real model has and GPU kernels expect.

Its arguments are the folder to write, and the folder of a model whose tokenizer it takes.
"""

import shutil
import sys
from pathlib import Path

import torch
from transformers import AutoConfig, AutoModelForCausalLM

folder, source = sys.argv[1:]
shape = {"hidden_size": 384, "intermediate_size": 512, "num_attention_heads": 6, "num_key_value_heads": 2}
ids = {"vocab_size": 320, "bos_token_id": 0, "eos_token_id": 2}
torch.manual_seed(0)
config = AutoConfig.for_model("qwen2", num_hidden_layers=2, initializer_range=0.05, **shape, **ids)
AutoModelForCausalLM.from_config(config).save_pretrained(folder)
for file in Path(source).glob("tokenizer*"):
    shutil.copy(file, folder)
