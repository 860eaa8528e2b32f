"""TRL's side of the `step` and `run` benchmarks. test/bench/harness/trl.ts drives it, in lines of JSON.

It says when its imports are done, and is given the job. A step is then two exchanges: a request for the replies, and
their rewards for the figures.
"""

import atexit
import dataclasses
import gc
import json
import os
import resource
import sys
import tempfile
import time
from contextlib import ExitStack
from importlib.metadata import version
from typing import Any

import psutil
import torch
import trl_datasets  # noqa: F401
from datasets import Dataset
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import AutoModelForCausalLM, AutoTokenizer, PrinterCallback, TrainerCallback
from trl import GRPOConfig, GRPOTrainer
from trl_generation import Job, generating, generation_arguments, prepare

RESULTS = os.fdopen(os.dup(sys.stdout.fileno()), "w")
SEARCH_SECONDS = {"cpu": 2, "cuda": 0.3}
SEARCH_SIZES = (1, 2, 4, 8, 16, 32, 64, 128)
# The rest is for the optimiser, fragmentation and vLLM.
SEARCH_SHARE_OF_GPU = 0.75


def receive() -> Any:
    line = sys.stdin.readline()
    if not line:
        sys.exit()
    return json.loads(line)


def send(message: Any) -> None:
    print(json.dumps(message), file=RESULTS, flush=True)


def clock(job: Job) -> float:
    if job["device"] == "cuda":
        torch.cuda.synchronize()
    return time.perf_counter()


def peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def has_bf16(job: Job) -> bool:
    if job["device"] == "cuda":
        return bool(torch.cuda.get_device_capability()[0] >= 8)
    try:
        with open("/proc/cpuinfo") as file:
            return not {"avx512_bf16", "amx_bf16", "bf16"}.isdisjoint(file.read().split())
    except OSError:
        return False


class Stopwatch(TrainerCallback):
    """Rewards are asked for between generation and training, which splits a step in two."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.request: dict[str, Any] = {}
        self.texts: list[str] = []
        self.generation = ExitStack()
        self.began = self.cpu_began = self.generated = self.rewarded = self.learning_rate = 0.0

    def on_train_begin(self, *_: Any, **__: Any) -> None:
        versions = {name: version(name) for name in ("trl", "transformers", "peft", "torch")}
        send({"versions": versions, "hasBf16": has_bf16(self.job)})

    def on_step_begin(self, _args: Any, state: Any, *_: Any, model: Any, optimizer: Any, **__: Any) -> None:
        self.request = receive()
        for group in optimizer.param_groups:
            group["lr"] = self.request["learningRate"]
        self.texts = [prompt["text"] for prompt in self.job["prompts"][state.global_step]]
        self.generation.enter_context(generating(self.job, model))
        self.began, self.cpu_began = clock(self.job), time.process_time()

    def reward(self, prompts: list[str], completion_ids: list[list[int]], **_: Any) -> list[float | None]:
        self.generated = clock(self.job)
        self.generation.close()
        size = self.job["groupSize"]
        assert prompts == [text for text in self.texts for _ in range(size)], "TRL has changed the order of the tasks"
        send([completion_ids[at : at + size] for at in range(0, len(completion_ids), size)])
        rewards = [reward for group in receive() for reward in group]
        self.rewarded = clock(self.job)
        return rewards

    def on_pre_optimizer_step(self, *_: Any, optimizer: Any, **__: Any) -> None:
        self.learning_rate = optimizer.param_groups[0]["lr"]

    def on_step_end(self, *_: Any, model: Any, **__: Any) -> None:
        sample, update = self.generated - self.began, clock(self.job) - self.rewarded
        figures = {
            "seconds": sample + update,
            "sample": sample,
            "update": update,
            "cpuSeconds": time.process_time() - self.cpu_began,
            "learningRate": self.learning_rate,
            "peakBytes": peak_bytes(),
        }
        if self.job["device"] == "cuda":
            figures["devicePeakBytes"] = torch.cuda.max_memory_allocated()
        if "saveTo" in self.request:
            model.save_pretrained(self.request["saveTo"], save_embedding_layers=False)
        send(figures)


def load_model(job: Job) -> Any:
    model = AutoModelForCausalLM.from_pretrained(job["folder"], dtype=getattr(torch, job["dtype"]))
    model.generation_config.eos_token_id = job["stopIds"]
    lora = job["lora"]
    if isinstance(lora, str):
        return PeftModel.from_pretrained(model, lora, is_trainable=True)
    shape = LoraConfig(task_type="CAUSAL_LM", r=lora["rank"], lora_alpha=lora["alpha"], target_modules="all-linear")
    return get_peft_model(model, shape)


def load_tokenizer(job: Job) -> Any:
    tokenizer = AutoTokenizer.from_pretrained(job["folder"], padding_side="left")
    # The texts hold their special tokens already.
    tokenizer.backend_tokenizer.post_processor = None
    for prompts in job["prompts"]:
        encoded = tokenizer([prompt["text"] for prompt in prompts])["input_ids"]
        assert encoded == [prompt["ids"] for prompt in prompts], "TRL's tokenizer gives other ids than ours"
    return tokenizer


def build_trainer(job: Job, folder: str) -> Any:
    stopwatch = Stopwatch(job)
    fields = {field.name for field in dataclasses.fields(GRPOConfig)}
    checkpointing = "activation_checkpointing" if "activation_checkpointing" in fields else "gradient_checkpointing"
    arguments = {
        "output_dir": folder,
        "use_cpu": job["device"] == "cpu",
        "bf16": job["dtype"] == "bfloat16",
        checkpointing: False,
        "disable_dropout": True,
        "per_device_train_batch_size": job["microBatch"],
        "gradient_accumulation_steps": len(job["prompts"][0]) * job["groupSize"] // job["microBatch"],
        "num_generations": job["groupSize"],
        "max_steps": len(job["prompts"]),
        "lr_scheduler_type": "constant",
        "shuffle_dataset": False,
        "save_strategy": "no",
        "logging_strategy": "no",
        "report_to": "none",
        "disable_tqdm": True,
    }
    trainer = GRPOTrainer(
        model=load_model(job),
        processing_class=load_tokenizer(job),
        args=GRPOConfig(**arguments | generation_arguments(job) | job["config"]),
        reward_funcs=stopwatch.reward,
        train_dataset=Dataset.from_list([{"prompt": prompt["text"]} for step in job["prompts"] for prompt in step]),
        callbacks=[stopwatch],
    )
    trainer.remove_callback(PrinterCallback)
    prepare(job, trainer)
    return trainer


def seconds_per_reply(job: Job, trainer: Any, size: int, patience: float) -> float:
    """The best time of the trainer's own forward and backward pass, on the first prompts with full-length replies."""
    prompts = job["prompts"][0]
    padded = trainer.processing_class([prompt["text"] for prompt in prompts], padding=True, return_tensors="pt")
    rows = torch.arange(size) % len(prompts)
    replies = torch.randint(len(trainer.processing_class), (size, trainer.args.max_completion_length))
    inputs = {
        "prompt_ids": padded["input_ids"][rows],
        "prompt_mask": padded["attention_mask"][rows],
        "completion_ids": replies,
        "completion_mask": torch.ones_like(replies),
        "advantages": torch.ones(size),
        "num_items_in_batch": torch.tensor(replies.numel()),
    }
    inputs = {name: tensor.to(job["device"]) for name, tensor in inputs.items()}
    times: list[float] = []
    # A GPU's first pass at a size also picks and compiles its kernels.
    while len(times) < (2 if job["device"] == "cuda" else 1) or sum(times) < patience:
        began = clock(job)
        trainer.compute_loss(trainer.model, inputs).backward()
        times.append(clock(job) - began)
    return min(times) / size


def twice_would_fit(job: Job) -> bool:
    if job["device"] == "cuda":
        return bool(2 * torch.cuda.max_memory_allocated() < SEARCH_SHARE_OF_GPU * torch.cuda.mem_get_info()[1])
    return bool(2 * peak_bytes() <= psutil.virtual_memory().available)


def search(job: Job, trainer: Any) -> dict[int, float]:
    """Doubles the micro-batch until two sizes in a row have gained nothing, or the next might not fit in memory."""
    trainer.model.train()
    trainer.current_gradient_accumulation_steps = 1
    seconds_per_reply(job, trainer, 1, patience=0)
    total = len(job["prompts"][0]) * job["groupSize"]
    tried: dict[int, float] = {}
    for size in (size for size in SEARCH_SIZES if total % size == 0):
        try:
            tried[size] = seconds_per_reply(job, trainer, size, SEARCH_SECONDS[job["device"]])
        except torch.OutOfMemoryError:
            break
        if size >= 4 * min(tried, key=tried.__getitem__) or not twice_would_fit(job):
            break
    return tried


def main() -> None:
    # Libraries print to stdout, some of them from C or from processes of their own.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    send("ready")
    job = receive()
    torch.set_num_threads(job["threads"])
    with tempfile.TemporaryDirectory() as folder:
        trainer = build_trainer(job, folder)
        # Continuous batching collects garbage in every step, which need not go through the libraries' objects.
        gc.freeze()
        atexit.register(gc.unfreeze)
        if job.get("search"):
            send(search(job, trainer))
        else:
            trainer.train()


if __name__ == "__main__":
    try:
        main()
    except Exception as error:
        send({"error": f"{type(error).__name__}: {error}"[:500]})
        raise
