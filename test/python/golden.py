"""Writes the tiny random models in test/fixtures/models, each with a PEFT adapter and golden values.

Run it with the interpreter that `node scripts/python.js` prints. Arguments name the models to write, by default all.
"""

import json
import random
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from reference import Sequence, load, score
from safetensors.torch import save_file
from tiny_tokenizers import CHATML, END, GEMMA_TOKENS, GEMMA_TURNS, SIZE, THINKING, TURN_END, tiny_tokenizer
from transformers import AutoConfig, AutoModelForCausalLM

MODELS = Path(__file__).parent.parent / "fixtures" / "models"


@dataclass
class Spec:
    config: dict[str, Any]
    template: str | None = CHATML
    shards: int = 1

    @property
    def modern(self) -> bool:
        """In the layout of transformers 5."""
        return "dtype" in self.config


def decoder(model_type: str, *absent: str, **config: Any) -> dict[str, Any]:
    name = {"gemma3_text": "Gemma3", "smollm3": "SmolLM3"}.get(model_type, model_type.capitalize())
    settings = {
        "architectures": [f"{name}ForCausalLM"],
        "model_type": model_type,
        "vocab_size": SIZE,
        "hidden_size": 32,
        "intermediate_size": 48,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "hidden_act": "silu",
        "max_position_embeddings": 2048,
        "rms_norm_eps": 1e-5,
        "tie_word_embeddings": True,
        "bos_token_id": 0,
        "eos_token_id": 2,
        **config,
    }
    return {key: value for key, value in settings.items() if key not in absent}


FULL, SLIDING = "full_attention", "sliding_attention"

SPECS = {
    "llama": Spec(decoder("llama", torch_dtype="float32", rope_theta=100000, rope_scaling=None)),
    "llama3": Spec(
        decoder(
            "llama",
            torch_dtype="bfloat16",
            tie_word_embeddings=False,
            attention_bias=True,
            mlp_bias=True,
            head_dim=12,
            rope_theta=500.0,
            # With these, some frequencies are kept, some blended and some divided.
            rope_scaling={
                "rope_type": "llama3",
                "factor": 8.0,
                "low_freq_factor": 1.0,
                "high_freq_factor": 4.0,
                "original_max_position_embeddings": 64,
            },
        ),
        template="{{ bos_token }}" + CHATML,
        shards=3,
    ),
    "qwen2": Spec(
        decoder(
            "qwen2",
            torch_dtype="float16",
            rope_theta=1e6,
            rms_norm_eps=1e-2,
            sliding_window=16,
            use_sliding_window=False,
            max_window_layers=1,
        )
    ),
    "qwen2-spare": Spec(
        decoder(
            "qwen2",
            dtype="bfloat16",
            vocab_size=SIZE + 64,
            num_key_value_heads=1,
            rope_parameters={"rope_type": "default", "rope_theta": 1000.0},
        )
    ),
    "qwen3": Spec(
        decoder(
            "qwen3",
            dtype="bfloat16",
            tie_word_embeddings=False,
            head_dim=16,
            rms_norm_eps=1e-6,
            rope_parameters={"rope_type": "default", "rope_theta": 1e6},
        ),
        template=CHATML + THINKING,
    ),
    "gpt2": Spec(
        {
            "architectures": ["GPT2LMHeadModel"],
            "model_type": "gpt2",
            "vocab_size": SIZE,
            "n_embd": 32,
            "n_inner": 48,
            "n_layer": 2,
            "n_head": 4,
            "n_positions": 1024,
            "activation_function": "gelu_new",
            "layer_norm_epsilon": 1e-5,
            "bos_token_id": 0,
            "eos_token_id": 0,
        },
        template=None,
    ),
    # As published, these three have the settings of transformers 4, and leave some to its defaults.
    "gemma3": Spec(
        decoder(
            "gemma3_text",
            "hidden_act",
            "tie_word_embeddings",
            torch_dtype="bfloat16",
            num_hidden_layers=6,
            num_key_value_heads=1,
            head_dim=16,
            query_pre_attn_scalar=24,
            hidden_activation="gelu_pytorch_tanh",
            sliding_window=7,
            sliding_window_pattern=6,
            rope_theta=5000,
            rope_local_base_freq=100,
            rope_scaling={"rope_type": "linear", "factor": 8.0},
            bos_token_id=3,
        ),
        template=GEMMA_TURNS,
    ),
    "lfm2": Spec(
        decoder(
            "lfm2",
            "hidden_act",
            "intermediate_size",
            "rms_norm_eps",
            "tie_word_embeddings",
            torch_dtype="bfloat16",
            num_hidden_layers=4,
            full_attn_idxs=[2],
            block_ff_dim=56,
            block_multiple_of=16,
            norm_eps=1e-3,
            rope_theta=1000.0,
        ),
        template="{{ bos_token }}" + CHATML,
    ),
    "smollm3": Spec(
        decoder(
            "smollm3",
            "tie_word_embeddings",
            torch_dtype="bfloat16",
            num_hidden_layers=4,
            no_rope_layer_interval=4,
            pad_token_id=0,
            rope_theta=5000.0,
        ),
        template=CHATML + THINKING,
    ),
    # These have the settings of transformers 5, and some that no published model has.
    "gemma3-mixed": Spec(
        decoder(
            "gemma3_text",
            "hidden_act",
            dtype="bfloat16",
            num_hidden_layers=3,
            layer_types=[SLIDING, FULL, SLIDING],
            head_dim=8,
            query_pre_attn_scalar=8,
            sliding_window=37,
            attention_bias=True,
            tie_word_embeddings=False,
            rope_parameters={
                FULL: {"rope_type": "default"},
                SLIDING: {"rope_type": "linear", "factor": 2.0, "rope_theta": 300.0},
            },
            bos_token_id=3,
        ),
        template=GEMMA_TURNS,
    ),
    "lfm2-bias": Spec(
        decoder(
            "lfm2",
            "hidden_act",
            "rms_norm_eps",
            dtype="bfloat16",
            layer_types=[FULL, "conv"],
            conv_bias=True,
            conv_L_cache=4,
            block_auto_adjust_ff_dim=False,
            tie_word_embeddings=False,
            rope_parameters={"rope_type": "default"},
        ),
    ),
    "qwen2-window": Spec(
        decoder("qwen2", dtype="bfloat16", use_sliding_window=True, sliding_window=5, max_window_layers=1)
    ),
}


def write_json(path: Path, value: Any, indent: int | None = 2) -> None:
    separators = None if indent else (",", ":")
    path.write_text(json.dumps(value, indent=indent, separators=separators, ensure_ascii=False) + "\n", "utf-8")


def random_weight(name: str, shape: torch.Size) -> torch.Tensor:
    """Each layer's output is about as large as its input, so that no term can be dropped unseen."""
    noise = torch.randn(shape)
    if name.endswith(".bias"):
        return 0.2 * noise
    if len(shape) == 1:
        return 1 + 0.2 * noise
    if name.endswith("conv.conv.weight"):
        return noise / shape[-1] ** 0.5
    if any(part in name for part in ("embed_tokens", "lm_head", "wte", "wpe")):
        return 0.3 * noise
    return noise / 32**0.5


def write_weights(folder: Path, spec: Spec) -> None:
    network = AutoModelForCausalLM.from_config(AutoConfig.from_pretrained(folder))
    dtype = getattr(torch, spec.config.get("dtype", spec.config.get("torch_dtype", "float32")))
    weights = {name: random_weight(name, weight.shape) for name, weight in network.named_parameters()}
    if spec.config["model_type"] == "gemma3_text":
        # It adds 1 to its norms' weights and multiplies its embeddings by √32. A larger last norm makes up for these.
        weights |= {name: weight - 1 for name, weight in weights.items() if name.endswith("norm.weight")}
        weights["model.embed_tokens.weight"] /= 3
        weights["model.norm.weight"] += 2 * network.config.tie_word_embeddings
    weights = {name: weight.to(dtype) for name, weight in weights.items()}
    if spec.config["model_type"] == "gpt2":
        # As in the original checkpoint: no prefix, and a stored mask (here a small one) that readers must skip.
        weights = {name.removeprefix("transformer."): weight for name, weight in weights.items()}
        weights |= {f"h.{layer}.attn.bias": torch.ones(1, 1, 4, 4).tril() for layer in range(2)}
    if spec.shards == 1:
        save_file(weights, folder / "model.safetensors", {"format": "pt"})
        return
    files = [f"model-{i + 1:05}-of-{spec.shards:05}.safetensors" for i in range(spec.shards)]
    places = {name: files[i % spec.shards] for i, name in enumerate(weights)}
    for file in files:
        save_file({name: weights[name] for name in weights if places[name] == file}, folder / file, {"format": "pt"})
    size = sum(weight.nbytes for weight in weights.values())
    write_json(folder / "model.safetensors.index.json", {"metadata": {"total_size": size}, "weight_map": places})


def write_tokenizer(folder: Path, spec: Spec) -> None:
    tiny_tokenizer(folder.name).save(str(folder / "tokenizer.json"), pretty=False)
    settings = {
        "tokenizer_class": "PreTrainedTokenizerFast",
        "bos_token": END,
        "eos_token": TURN_END if spec.template else END,
        "pad_token": END,
    }
    if spec.template == GEMMA_TURNS:
        settings |= GEMMA_TOKENS
    if spec.template and spec.modern:
        (folder / "chat_template.jinja").write_text(spec.template)
    elif spec.template:
        settings["chat_template"] = spec.template
    write_json(folder / "tokenizer_config.json", settings)
    write_json(folder / "generation_config.json", {"eos_token_id": [0, 2] if spec.template else 0, "pad_token_id": 0})


def write_adapter(folder: Path, spec: Spec) -> None:
    transposed = spec.config["model_type"] == "gpt2"
    config = LoraConfig(
        task_type="CAUSAL_LM", r=4, lora_alpha=6, target_modules="all-linear", fan_in_fan_out=transposed
    )
    network = get_peft_model(load(str(folder)), config)
    for weight in network.parameters():
        if weight.requires_grad:
            weight.data = 0.12 * torch.randn(weight.shape)
    adapter = folder / "adapter"
    network.save_pretrained(adapter, save_embedding_layers=False)
    (adapter / "README.md").unlink()
    saved = json.loads((adapter / "adapter_config.json").read_text())
    saved |= {"base_model_name_or_path": folder.name, "target_modules": sorted(saved["target_modules"])}
    write_json(adapter / "adapter_config.json", saved)


def random_sequences() -> list[Sequence]:
    def ids(count: int) -> list[int]:
        return [random.randrange(3, SIZE) for _ in range(count)]

    def sequence(prompt: list[int], tokens: list[int], *spans: tuple[int, int]) -> Sequence:
        ranges = spans or ((0, len(tokens)),)
        return {
            "promptIds": prompt,
            "tokens": tokens,
            "spans": [{"start": a, "end": b, "version": 0} for a, b in ranges],
        }

    shared, other = ids(9), ids(23)
    return [
        sequence(shared, [*ids(5), 2]),
        sequence(shared, ids(75)),
        # The environment wrote the tokens between the spans, and the last two.
        sequence(other, ids(21), (0, 4), (9, 12), (17, 19)),
        sequence(shared, ids(1)),
        sequence(other, ids(7)),
        sequence(ids(1), ids(4)),
    ]


def write_golden(folder: Path) -> None:
    golden = folder / "golden"
    golden.mkdir()
    sequences = random_sequences()
    counts = [sum(span["end"] - span["start"] for span in sequence["spans"]) for sequence in sequences]

    def rounded(scores: list[dict[str, list[float]]]) -> list[dict[str, list[float]]]:
        return [{name: [round(value, 7) for value in values] for name, values in row.items()} for row in scores]

    def case(name: str, temperature: float, *outputs: str) -> dict[str, Any]:
        derivatives = [{key: [round(random.gauss(0, 1), 2) for _ in range(n)] for key in outputs} for n in counts]
        gradient = str(golden / f"{name}.safetensors")
        scores = score(str(folder), sequences, str(folder / "adapter"), temperature, derivatives, gradient)
        return {"name": name, "temperature": temperature, "derivatives": derivatives, "scores": rounded(scores)}

    cases = [
        case("logprobs", 1.0, "dLogprobs"),
        case("entropy", 0.7, "dEntropy"),
        case("both", 1.3, "dLogprobs", "dEntropy"),
    ]
    base = rounded(score(str(folder), sequences))
    write_json(golden / "values.json", {"sequences": sequences, "base": base, "cases": cases}, indent=None)


def main() -> None:
    for seed, (name, spec) in enumerate(SPECS.items()):
        if name not in (sys.argv[1:] or SPECS):
            continue
        torch.manual_seed(seed)
        random.seed(seed)
        folder = MODELS / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        write_json(folder / "config.json", spec.config)
        write_weights(folder, spec)
        write_tokenizer(folder, spec)
        write_adapter(folder, spec)
        write_golden(folder)


if __name__ == "__main__":
    main()
