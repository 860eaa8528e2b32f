"""Writes a tiny model of each family below, with random weights.

The arguments are the folder to write them in, and one with their tokenizer.
"""

import shutil
import sys
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForImageTextToText

TINY = {"vocab_size": 320, "hidden_size": 32, "num_hidden_layers": 2, "initializer_range": 0.15}
IDS = {"bos_token_id": 0, "pad_token_id": 0, "eos_token_id": 2}
HEADS = {"num_attention_heads": 4, "max_position_embeddings": 256}
LLAMA = HEADS | {"num_key_value_heads": 2, "intermediate_size": 48}
GEMMA_4 = {"head_dim": 8, "global_head_dim": 16, "sliding_window": 12, "vocab_size_per_layer_input": 320}
QWEN_3_5 = {"head_dim": 16, "full_attention_interval": 2, "linear_key_head_dim": 8, "linear_value_head_dim": 8}
FAMILIES: dict[str, dict[str, Any]] = {
    "granite": LLAMA | {"logits_scaling": 4.0, "attention_multiplier": 0.2},
    "mixtral": LLAMA | {"num_local_experts": 4, "sliding_window": None},
    "opt": HEADS | {"ffn_dim": 48, "word_embed_proj_dim": 16, "dropout": 0.5, "init_std": 0.15},
    "gemma2": LLAMA | {"head_dim": 8, "sliding_window": 12, "final_logit_softcapping": 3.0},
    "gemma4_text": LLAMA | GEMMA_4,
    "qwen3_5_text": LLAMA | QWEN_3_5,
    "bloom": {"n_head": 4},
    "lfm2": LLAMA | {"layer_types": ["conv", "full_attention"], "block_auto_adjust_ff_dim": False},
    "mamba": {"state_size": 4},
    "openai-gpt": {"n_head": 4, "n_positions": 256},
}

# These are stored under other names than they run with. Like the real ones, they have spare rows and 16-bit weights.
TEXT = TINY | IDS | LLAMA | {"vocab_size": 336}
VISION = {"hidden_size": 16, "intermediate_size": 16, "patch_size": 4}
MULTIMODAL: dict[str, dict[str, Any]] = {
    "gemma3": {
        "text_config": TEXT | {"head_dim": 8, "sliding_window": 12},
        "vision_config": VISION | {"num_hidden_layers": 2, "num_attention_heads": 2, "image_size": 8},
        "mm_tokens_per_image": 4,
    },
    "qwen3_5": {
        "text_config": TEXT | QWEN_3_5,
        "vision_config": VISION | {"depth": 1, "num_heads": 2, "out_hidden_size": 32},
    },
}


def families(folder: str, tokenizer: str) -> None:
    for name, shape in (FAMILIES | MULTIMODAL).items():
        if name in FAMILIES:
            model = AutoModelForCausalLM.from_config(AutoConfig.for_model(name, **TINY | IDS | shape))
        else:
            model = AutoModelForImageTextToText.from_config(AutoConfig.for_model(name, **shape), dtype=torch.bfloat16)
        model.save_pretrained(Path(folder, name))
        for file in Path(tokenizer).glob("tokenizer*"):
            shutil.copy(file, Path(folder, name))


if __name__ == "__main__":
    torch.manual_seed(0)
    families(*sys.argv[1:])
