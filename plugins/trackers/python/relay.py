"""Passes a run's figures to the Weights & Biases client. Reads a JSON request a line, and answers each."""

from __future__ import annotations

import json
import os
import queue
import sys
import threading
import time
from typing import Any

PROTOCOL = 1
EXIT_CODES = {"finished": 0, "failed": 1, "interrupted": 255}
# How long it may outlive a trainer that was killed.
ORPHAN_SECONDS = 10

# The client would otherwise upload the command line, which may hold secrets, and facts about the machine and the code.
SETTINGS = {
    "console": "off",
    "host": os.environ.get("WANDB_HOST") or "rlvr",
    "silent": True,
    "symlink": False,
    "save_code": False,
    "disable_code": True,
    "disable_git": True,
    "sagemaker_disable": True,
    "x_disable_meta": True,
    "x_disable_stats": True,
    "x_disable_machine_info": True,
    "x_save_requirements": False,
}


class Relay:
    def __init__(self) -> None:
        self.run: Any = None

    def open(self, protocol: int, run: dict[str, Any]) -> dict[str, str]:
        if protocol != PROTOCOL:
            raise RuntimeError("the plugin's files are of different versions. Install it again")
        try:
            import wandb
        except ImportError:
            raise RuntimeError(
                f"{sys.executable} has no wandb. Run `pip install wandb`, or set the option wandb.python"
            ) from None
        config = run.pop("config")
        self.run = wandb.init(**run, resume="allow", settings=wandb.Settings(**SETTINGS))
        self.run.config.update(config, allow_val_change=True)
        # The client's own step can only rise, and an evaluation shares its step with the figures before it.
        self.run.define_metric("step", hidden=True)
        self.run.define_metric("*", step_metric="step")
        return {"remote": f"{run.get('entity', '')}/{run['project']}/{self.run.id}"}

    def log(self, rows: list[dict[str, float]]) -> None:
        for row in rows:
            self.run.log(row)

    def finish(self, status: str) -> None:
        run, self.run = self.run, None
        if run is not None:
            run.finish(exit_code=EXIT_CODES[status])


def read_requests(requests: queue.Queue[bytes]) -> None:
    """On a thread, so that the trainer's death is seen even while the client hangs."""
    with open(0, "rb", closefd=False) as stream:
        for line in stream:
            requests.put(line)
    requests.put(b"")
    time.sleep(ORPHAN_SECONDS)
    os._exit(1)


def main() -> None:
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    # The client must not find the requests where it would ask for a key.
    sys.stdin = open(os.devnull)
    requests: queue.Queue[bytes] = queue.Queue()
    threading.Thread(target=read_requests, args=(requests,), daemon=True).start()
    relay = Relay()
    try:
        while (line := requests.get()).endswith(b"\n"):
            request = json.loads(line)
            try:
                reply = getattr(relay, request.pop("do"))(**request) or {}
            except Exception as error:
                reply = {"error": " ".join(str(error).split())[:400] or type(error).__name__}
            replies.write(json.dumps({"reply": reply}) + "\n")
    finally:
        relay.finish("failed")


if __name__ == "__main__":
    main()
