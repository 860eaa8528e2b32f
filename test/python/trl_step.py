"""TRL's side of test/bench/step.js.

The first line of stdin is the job. Each further line starts one step, whose figures go to stdout as a JSON line.
"""

import json
import resource
import sys
import tempfile
import time
from typing import Any

import torch
from datasets import Dataset
from peft import LoraConfig
from transformers import AutoModelForCausalLM, AutoTokenizer, TrainerCallback
from trl import GRPOConfig, GRPOTrainer

RESULTS = sys.stdout


class Stopwatch(TrainerCallback):
    """Rewards are asked for between generation and training, which splits a step in two."""

    def __init__(self, reply_tokens: int) -> None:
        self.reply_tokens = reply_tokens
        self.began = self.generated = 0.0

    def on_step_begin(self, *_: Any, **__: Any) -> None:
        if not sys.stdin.readline():
            sys.exit()
        self.began = time.perf_counter()

    def reward(self, completion_ids: list[list[int]], **_: Any) -> list[float]:
        self.generated = time.perf_counter()
        assert all(len(ids) == self.reply_tokens for ids in completion_ids)
        return [float(index % 2) for index in range(len(completion_ids))]

    def on_step_end(self, *_: Any, **__: Any) -> None:
        now = time.perf_counter()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        figures = {
            "seconds": now - self.began,
            "sample": self.generated - self.began,
            "update": now - self.generated,
            "peakBytes": peak,
        }
        print(json.dumps(figures), file=RESULTS, flush=True)


def main() -> None:
    job = json.loads(sys.stdin.readline())
    # The trainer prints its logs to stdout.
    sys.stdout = sys.stderr
    torch.set_num_threads(job["threads"])
    tokenizer = AutoTokenizer.from_pretrained(job["model"], padding_side="left")
    assert all(len(ids) == job["promptTokens"] for ids in tokenizer(job["texts"])["input_ids"])
    stopwatch = Stopwatch(job["replyTokens"])
    with tempfile.TemporaryDirectory() as folder:
        config = GRPOConfig(
            output_dir=folder,
            use_cpu=True,
            bf16=False,
            activation_checkpointing=False,
            per_device_train_batch_size=job["microBatch"],
            gradient_accumulation_steps=job["prompts"] * job["groupSize"] // job["microBatch"],
            num_generations=job["groupSize"],
            max_completion_length=job["replyTokens"],
            generation_kwargs={"min_new_tokens": job["replyTokens"]},
            beta=0.0,
            learning_rate=job["learningRate"],
            max_steps=len(job["texts"]) // job["prompts"],
            shuffle_dataset=False,
            save_strategy="no",
            logging_strategy="no",
            report_to="none",
            disable_tqdm=True,
        )
        GRPOTrainer(
            model=AutoModelForCausalLM.from_pretrained(job["model"], dtype=torch.float32),
            processing_class=tokenizer,
            args=config,
            reward_funcs=stopwatch.reward,
            train_dataset=Dataset.from_dict({"prompt": job["texts"]}),
            peft_config=LoraConfig(task_type="CAUSAL_LM", r=job["rank"], lora_alpha=32, target_modules="all-linear"),
            callbacks=[stopwatch],
        ).train()


if __name__ == "__main__":
    main()
