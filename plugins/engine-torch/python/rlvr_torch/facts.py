"""What the plugin needs to know of a model and its device. src/methods.ts describes each figure."""

import sys
from typing import Any

import torch

from .errors import InputError
from .network import Network
from .probe import context_length
from .ranks import local


def key_width(network: Network) -> float:
    """The mean over the layers."""
    if heads := network.traits.heads:
        return sum(layer.keys * (layer.width + layer.value_width) / 2 for layer in heads) / len(heads)

    def stated(config: Any) -> int:
        count = getattr(config, "num_attention_heads", None) or 1
        width = getattr(config, "head_dim", None) or network.width // count
        return width * (getattr(config, "num_key_value_heads", None) or count)

    return sum(map(stated, network.layer_configs)) / len(network.layer_configs)


def facts_of(network: Network, device: torch.device) -> dict[str, Any]:
    is_cuda = device.type == "cuda"
    return {
        "device": torch.cuda.get_device_name(device) if is_cuda else device.type,
        "deviceBytes": torch.cuda.get_device_properties(device).total_memory if is_cuda else None,
        "dtype": str(network.computed).removeprefix("torch."),
        "numberBytes": network.computed.itemsize,
        "weightBytes": sum(local(parameter).nbytes for parameter in network.parameters()),
        "contextLength": context_length(network.config),
        "vocabulary": network.traits.shaping.vocabulary,
        "layers": max(1, len(network.layers)),
        "width": network.width,
        "keyWidth": key_width(network),
        "linears": network.traits.linears,
        "obstacles": network.traits.obstacles,
    }


def check_room(network: Network, device: torch.device) -> None:
    """The plugin checks what training needs, but only a model that has loaded gets that far."""
    needed = sum(parameter.nbytes for parameter in network.parameters())
    if device.type == "cuda" and needed > (free := torch.cuda.mem_get_info(device)[0] + spare_bytes(device)):
        raise InputError(
            f"The model's weights take {needed / 2**30:.1f} GiB, and {torch.cuda.get_device_name(device)} has "
            f"{free / 2**30:.1f} GiB free. Shard it over several GPUs with engine.parallel=fsdp and engine.processes, "
            "or choose a smaller model."
        )


def spare_bytes(device: torch.device) -> int:
    """What PyTorch has taken from the device and is not using."""
    return torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)


def memory_of(device: torch.device) -> dict[str, int]:
    if device.type == "cuda":
        return {"current": torch.cuda.memory_allocated(), "peak": torch.cuda.max_memory_allocated()}
    if sys.platform == "win32":
        return {"current": 0, "peak": 0}
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    if sys.platform == "darwin":
        return {"current": peak, "peak": peak}
    with open("/proc/self/statm") as figures:
        return {"current": int(figures.read().split()[1]) * resource.getpagesize(), "peak": peak * 1024}
