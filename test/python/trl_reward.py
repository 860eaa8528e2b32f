"""Two steps of TRL's GRPO on a model, rewarded by rlvr's math verifier. Prints the logged figures as JSON."""

import json
import sys
import tempfile

from datasets import Dataset
from rlvr_reward import Reward
from transformers import AutoTokenizer
from trl import GRPOConfig, GRPOTrainer

# A random model that may write only one digit is sometimes right.
tokenizer = AutoTokenizer.from_pretrained(sys.argv[1])
others = [token for token in range(len(tokenizer)) if tokenizer.decode([token]) not in ("1", "2", "3", "4")]
# The last task has no reference, so it cannot be scored.
rows = [{"prompt": [{"role": "user", "content": f"Say {n}."}], "solution": str(n) if n else None} for n in (1, 2, 3, 0)]
with tempfile.TemporaryDirectory() as folder:
    config = GRPOConfig(
        folder,
        max_steps=2,
        num_generations=8,
        per_device_train_batch_size=32,
        max_completion_length=1,
        generation_kwargs={"suppress_tokens": others},
        logging_steps=1,
        use_cpu=True,
        bf16=False,
        report_to="none",
        save_strategy="no",
    )
    trainer = GRPOTrainer(sys.argv[1], [Reward("math")], config, Dataset.from_list(rows))
    trainer.train()
print(json.dumps(trainer.state.log_history[:2]))
