"""The ways in which TRL can generate, each with its best settings for a step of known size."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface, modeling_flash_attention_utils

Job = dict[str, Any]

PAGE_TOKENS = 256
TORCH_FLASH = "flash_from_torch"


def longest_sequence(job: Job) -> int:
    longest_prompt = max(len(prompt["ids"]) for step in job["prompts"] for prompt in step)
    return int(longest_prompt + job["config"]["max_completion_length"])


def continuous_batching(job: Job) -> dict[str, Any]:
    """TRL builds the cache and captures the CUDA graphs anew in every step, so both are kept as small as will do."""
    completions = len(job["prompts"][0]) * job["groupSize"]
    return {
        "use_transformers_continuous_batching": True,
        "transformers_continuous_batching_config": {
            "num_blocks": completions * (math.ceil(longest_sequence(job) / PAGE_TOKENS) + 1),
            "safety_margin": 0.0,
            "max_batch_tokens": max(2048, completions),
            "use_cuda_graph": job["device"] == "cuda",
            "q_padding_interval_size": completions,
            "kv_padding_interval_size": completions * PAGE_TOKENS // 2,
        },
        # It has no `min_new_tokens`.
        "generation_kwargs": {"eos_token_id": -1} if job.get("endless") else None,
    }


def generation_arguments(job: Job) -> dict[str, Any]:
    """Arguments of GRPOConfig."""
    name, endless = job["generation"], job.get("endless")
    if name.startswith("continuous"):
        return continuous_batching(job)
    if name == "vllm":
        return {
            "use_vllm": True,
            "vllm_mode": "colocate",
            "vllm_gpu_memory_utilization": 0.2,
            "vllm_max_model_length": longest_sequence(job),
            # It takes a further forward pass, which our side does not make.
            "vllm_importance_sampling_correction": False,
            "generation_kwargs": {"ignore_eos": True} if endless else None,
        }
    return {
        "cache_implementation": "static" if name == "compiled" else None,
        "generation_kwargs": {"min_new_tokens": job["config"]["max_completion_length"]} if endless else None,
    }


def flash_varlen(
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    cu_seqlens_q: torch.Tensor,
    cu_seqlens_k: torch.Tensor,
    max_seqlen_q: int,
    max_seqlen_k: int,
    softmax_scale: float | None = None,
    causal: bool = True,
    window_size: tuple[int, int] = (-1, -1),
) -> Any:
    """The flash-attn package's `flash_attn_varlen_func`, on the copy of that kernel which PyTorch carries."""
    assert window_size == (-1, -1), "continuous-flash has no sliding window"
    lengths = (cu_seqlens_q, cu_seqlens_k, max_seqlen_q, max_seqlen_k)
    forward = torch.ops.aten._flash_attention_forward
    return forward(query, key, value, *lengths, 0.0, causal, False, scale=softmax_scale)[0]


def flash_dense(query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, **_: Any) -> torch.Tensor:
    """Its `flash_attn_func`, for the one pass with which newer versions of transformers find the cache's shape."""
    query, key, value = (tensor.transpose(1, 2) for tensor in (query, key, value))
    return scaled_dot_product_attention(query, key, value, is_causal=True, enable_gqa=True).transpose(1, 2)


def checked_batch(generate_batch: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """Raises the error that continuous batching would only log."""
    # Its warm-up, which TRL would repeat in every step, samples from a cache of stale memory and can fail on a NaN.
    outputs = generate_batch(*arguments, **options, warmup=False)
    for output in outputs.values():
        if output.error:
            raise RuntimeError(output.error)
    return outputs


def prepare(job: Job, trainer: Any) -> None:
    """What GRPOConfig has no argument for."""
    if job["generation"] == "compiled":
        trainer.generation_config.disable_compile = False
    if job["generation"].startswith("continuous"):
        trainer.model.generate_batch = partial(checked_batch, trainer.model.generate_batch)
    if job["generation"] == "continuous-flash":
        loader: Any = modeling_flash_attention_utils
        loader._lazy_imports = lambda *_, **__: (flash_dense, flash_varlen, None, None, None)
        known = AttentionInterface()
        for prefix in ("", "paged|"):
            if function := known.get(f"{prefix}flash_attention_2"):
                AttentionInterface.register(prefix + TORCH_FLASH, function)


@contextmanager
def generating(job: Job, model: Any) -> Iterator[None]:
    """Picks the attention for generation. Training keeps the default."""
    default = model.config._attn_implementation
    # cuDNN's attention builds a plan for each new length, and plain generation has a new length at every token.
    torch.backends.cuda.enable_cudnn_sdp(job["generation"] != "generate")
    if job["generation"] == "continuous-flash":
        model.set_attn_implementation(TORCH_FLASH)
    yield
    if job["generation"] == "continuous-flash":
        model.set_attn_implementation(default)
    torch.backends.cuda.enable_cudnn_sdp(True)
