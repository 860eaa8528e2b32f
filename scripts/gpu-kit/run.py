#!/usr/bin/env python3
"""Checks rlvr's PyTorch engine on this machine's GPU, with no network. `run --help` lists the parts and flags.

Each call unpacks the archives beside this file into a temporary folder of its own, so the kit may be read-only and
several calls may run at once. This file keeps to Python 3.6, since `--python` may name a newer one than the system's.
"""

import os
import signal
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path


def unpack(home: Path) -> None:
    for name in ("node.tar.xz", "rlvr.tar.xz"):
        with tarfile.open(Path(__file__).resolve().with_name(name)) as archive:
            archive.extraction_filter = getattr(tarfile, "tar_filter", None)
            archive.extractall(home)


def run(home: Path) -> int:
    paths = filter(None, [str(home / "peers"), os.environ.get("PYTHONPATH")])
    env = {"RLVR_PYTHON": sys.executable, **os.environ, "PYTHONPATH": os.pathsep.join(paths), "INIT_CWD": os.getcwd()}
    try:
        node = subprocess.Popen([str(home / "node/bin/node"), str(home / "scripts/gpu.js"), *sys.argv[1:]], env=env)
    except OSError as error:
        sys.exit(
            f"The kit's Node did not start: {error}\nIt needs Linux x64, and a TMPDIR from which programs may run."
        )
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: node.terminate())
    return node.wait()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="rlvr-gpu-kit-") as folder:
        unpack(Path(folder))
        sys.exit(run(Path(folder)))
