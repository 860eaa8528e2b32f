"""NOVER's reasoning perplexity in transformers, from text to figure."""

import math
from typing import Any

import torch


def figures(network: Any, tokenizer: Any, case: dict[str, Any]) -> dict[str, float]:
    def encode(text: str) -> list[int]:
        return tokenizer.encode(text, add_special_tokens=False)

    reasoning = case["reasoning"].strip()
    context = encode(tokenizer.apply_chat_template(case["messages"], tokenize=False, add_generation_prompt=True))
    if reasoning:
        context += encode(f"\n<think>\n{reasoning}\n</think>\n")
    target = encode(f"\n<answer>\n{case['reference']}\n</answer>")
    with torch.no_grad():
        logits = network(torch.tensor([context + target])).logits[0, len(context) - 1 : -1, : len(tokenizer)]
    nll = torch.nn.functional.cross_entropy(logits.double(), torch.tensor(target)).item()
    divisor = max(1.0, 1 + math.log10(len(encode(reasoning)))) if reasoning else 1.0
    return {"nll": nll, "perplexity": math.exp(nll / divisor)}
