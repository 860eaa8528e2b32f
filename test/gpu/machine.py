"""Prints this Python's libraries and CUDA devices as JSON. A library that is missing is null."""

import json
import platform
import sys
from importlib.metadata import PackageNotFoundError, version
from typing import Any


def version_of(name: str) -> str | None:
    try:
        return version(name)
    except PackageNotFoundError:
        return None


versions = {name: version_of(name) for name in sys.argv[1:]}
machine: dict[str, Any] = {"cards": [], "versions": {"python": platform.python_version(), **versions}}
if versions["torch"]:
    import torch

    machine["cards"] = [torch.cuda.get_device_name(index) for index in range(torch.cuda.device_count())]
    machine["versions"]["cuda"] = torch.version.cuda
print(json.dumps(machine))
