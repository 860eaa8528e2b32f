"""This process's device, and its place among the ranks."""

import os
from collections.abc import Iterable
from datetime import timedelta

import torch
import torch.distributed as dist
from torch import Tensor, nn

from .errors import InputError


def choose_device(name: str) -> torch.device:
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    try:
        device = torch.device((accelerator or "cpu") if name == "auto" else name)
    except RuntimeError as error:
        raise InputError(f'engine.device "{name}" is not a PyTorch device. Try auto, cuda, mps or cpu.') from error
    if device.type == "cpu":
        return device
    if accelerator is None or accelerator.type != device.type:
        raise InputError(
            f'engine.device is "{name}", but PyTorch {torch.__version__} finds no such device here. Check the '
            "driver, name a Python with a build for it in engine.python, or set engine.device=cpu."
        )
    index, count = (device.index or 0) + int(os.environ.get("LOCAL_RANK", 0)), torch.accelerator.device_count()
    if index >= count:
        raise InputError(f"There is no {device.type}:{index}: this machine has {count}. Lower engine.processes.")
    if count > 1:
        torch.accelerator.set_device_index(index)
    return torch.device(device.type, index)


def is_sharded(tensor: Tensor) -> bool:
    return hasattr(tensor, "to_local")


def local(tensor: Tensor) -> Tensor:
    """This rank's part, outside autograd."""
    return tensor.detach().to_local() if is_sharded(tensor) else tensor.detach()


def fill(tensor: Tensor, whole: Tensor) -> None:
    """Sets a tensor, or this rank's shard of it, from its whole value."""
    if is_sharded(tensor):
        from torch.distributed.tensor import distribute_tensor

        whole = distribute_tensor(whole, tensor.device_mesh, tensor.placements, src_data_rank=None)
    local(tensor).copy_(local(whole))


class Ranks:
    def __init__(self, device: torch.device, shards: bool, rendezvous: str | None, timeout: float) -> None:
        self.device = device
        self.rank, self.count = int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))
        self.shards = shards and self.count > 1
        if self.count > 1:
            backend = dist.get_default_backend_for_device(device)
            # The run's own deadline comes first, because it can name the rank that is late.
            patience = timedelta(seconds=timeout + 60)
            dist.init_process_group(backend, rendezvous, patience, world_size=self.count, rank=self.rank)

    def place(self, root: nn.Module, layers: Iterable[nn.Module], dtype: torch.dtype) -> None:
        """Moves a network that computes in `dtype` to the device: whole, or sharded a layer at a time."""
        if not self.shards:
            root.to(self.device)
            return
        from torch.distributed.device_mesh import init_device_mesh
        from torch.distributed.fsdp import MixedPrecisionPolicy, fully_shard

        mesh = init_device_mesh(self.device.type, (self.count,))
        # Without it, fp32 shards are gathered in fp32, and autocast keeps a copy of every layer that FSDP cannot free.
        precision = MixedPrecisionPolicy(param_dtype=dtype, reduce_dtype=torch.float32, cast_forward_inputs=False)
        for module in [*layers, root]:
            # The root holds the head, which is used after its forward pass.
            fully_shard(module, mesh=mesh, reshard_after_forward=module is not root, mp_policy=precision)
            # The loss is normalised over the whole batch, so gradients are summed, not averaged.
            module.set_gradient_divide_factor(1.0)
            module.set_force_sum_reduction_for_comms(True)

    def sum(self, tensors: Iterable[Tensor]) -> None:
        if self.count > 1:
            for work in [dist.all_reduce(tensor, async_op=True) for tensor in tensors]:
                work.wait()

    def gather(self, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
        """Whole tensors in the first rank's main memory. The other ranks must call it too, and get none."""
        gathered = {}
        for name, tensor in tensors.items():
            whole = tensor.detach().full_tensor() if is_sharded(tensor) else tensor.detach()
            if self.rank == 0:
                gathered[name] = whole.cpu().contiguous()
        return gathered
