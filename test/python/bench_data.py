"""Loads a JSONL file with `datasets`, takes out the answers, splits it and draws a batch."""

import sys

import datasets


def answers(batch: dict[str, list[str]]) -> dict[str, list[str]]:
    return {"reference": [answer.rpartition("####")[2].strip() for answer in batch["answer"]]}


if __name__ == "__main__":
    datasets.disable_progress_bars()
    rows = datasets.load_dataset("json", data_files=sys.argv[1], split="train").map(answers, batched=True)
    print(rows.train_test_split(test_size=0.1, seed=0)["train"][:2])
