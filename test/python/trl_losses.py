"""Gives TRL's loss and its derivative by each logprob, for a batch and a list of settings read from stdin."""

import json
import sys
import tempfile
from typing import Any

import torch
from datasets import Dataset
from torch.nn.utils.rnn import pad_sequence
from trl import GRPOConfig, GRPOTrainer


def evaluate(model: str, batch: list[dict[str, Any]], settings: dict[str, Any], folder: str) -> dict[str, Any]:
    def padded(name: str) -> torch.Tensor:
        return pad_sequence([torch.tensor(sample[name], dtype=torch.float64) for sample in batch], batch_first=True)

    logprobs = padded("current").requires_grad_()
    mask = (logprobs != 0).long()
    config = GRPOConfig(folder, use_cpu=True, bf16=False, report_to="none", **settings)
    trainer = GRPOTrainer(
        model,
        reward_funcs=lambda completions, **_: [0.0] * len(completions),
        args=config,
        train_dataset=Dataset.from_dict({"prompt": ["a"] * 8}),
    )
    # The model's part is checked elsewhere; here both sides start from the same logprobs.
    trainer._get_per_token_logps_and_entropies = lambda *_, **__: (logprobs, torch.zeros_like(logprobs), None)
    trainer.model.eval()
    inputs = {
        "prompt_ids": mask[:, :1],
        "prompt_mask": mask[:, :1],
        "completion_ids": mask,
        "completion_mask": mask,
        "advantages": torch.tensor([sample["advantage"] for sample in batch], dtype=torch.float64),
        "old_per_token_logps": padded("oldLogprobs"),
        "ref_per_token_logps": padded("referenceLogprobs"),
        "num_items_in_batch": mask.sum().double(),
    }
    loss = trainer._compute_loss(trainer.model, inputs)
    (slopes,) = torch.autograd.grad(loss, logprobs)
    return {"value": loss.item(), "slopes": slopes[mask.bool()].tolist()}


if __name__ == "__main__":
    request = json.load(sys.stdin)
    with tempfile.TemporaryDirectory() as scratch:
        results = [evaluate(request["model"], request["batch"], one, scratch) for one in request["settings"]]
    print(json.dumps(results))
