"""The calls that the plugin makes. src/methods.ts gives their types and meanings."""

import gc
import os
from typing import Any

import torch
import transformers
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor

from .arrays import Arrays, Numbers, to_numbers, to_tensor, to_tensors
from .checks import flash_works, graphs_work
from .compiler import Compiler
from .errors import InputError
from .facts import check_room, facts_of, memory_of
from .heads import LanguageHead, ValueHead
from .merge import Merged
from .network import Network, Traits
from .pack import Pack
from .probe import probe
from .ranks import Ranks, choose_device, fill, local
from .sampler import Sampler
from .weights import VALUE_HEAD, Weights

# A smaller pack takes a GPU no time, so it is not worth a compilation.
FEWEST_COMPILED_ROWS = 2048


def pack_of(arrays: Arrays, depth: int) -> Pack:
    parts = to_tensors(arrays)
    return Pack(**parts | {"members": parts["members"].view(-1, depth)})


class Engine:
    def __init__(
        self,
        folder: str,
        vocabulary: int,
        stop_ids: list[int],
        device: str,
        adapts: bool,
        shards: bool,
        deterministic: bool,
        compiles: bool,
        timeout: float,
        dtype: str | None = None,
        threads: int | None = None,
        rendezvous: str | None = None,
    ) -> None:
        transformers.logging.set_verbosity_error()
        if threads:
            torch.set_num_threads(threads)
        if deterministic:
            os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
            torch.use_deterministic_algorithms(True)
        # cuDNN's attention makes a plan for each new shape, and nearly every call here has one.
        torch.backends.cuda.enable_cudnn_sdp(False)
        self.device = choose_device(device)
        self.ranks = Ranks(self.device, shards, rendezvous, timeout)
        has_bf16 = self.device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
        self.dtype = getattr(torch, dtype or ("bfloat16" if has_bf16 else "float32"))
        self.folder, self.vocabulary, self.stop_ids, self.adapts = folder, vocabulary, stop_ids, adapts
        # The compiler picks kernels by timing them, so two runs may round differently.
        self.compiler = Compiler(compiles and self.device.type == "cuda" and not (deterministic or self.ranks.shards))
        self.network = self.load(None)
        self.sets = {"policy": self.weights_of(self.network, {})}
        self.head: LanguageHead | ValueHead | None = None
        self.sampler: Sampler | None = None
        self.merged: Merged | None = None
        # Whether decoding runs as CUDA graphs. It is found out when sampling first begins.
        self.captures: bool | None = None

    def load(self, traits: Traits | None) -> Network:
        stored = self.dtype if self.adapts else torch.float32
        network = Network(self.folder, stored, self.dtype, self.vocabulary, self.compiler)
        # A model that needs sharding is probed in main memory.
        if not self.ranks.shards:
            if traits is None:
                check_room(network, self.device)
            network.to(self.device)
        if traits is None:
            traits = probe(network)
            suits_flash = self.device.type == "cuda" and self.dtype == torch.bfloat16 and bool(traits.heads)
            traits.flash = suits_flash and flash_works(traits.heads, self.device)
        network.adopt(traits)
        self.ranks.place(network.requires_grad_(not self.adapts), network.layers, self.dtype)
        return network

    def weights_of(self, network: Network, more: dict[str, Tensor]) -> Weights:
        own = {} if self.adapts else dict(network.model.named_parameters())
        return Weights(network, own | more, self.ranks, self.adapts)

    def named(self, name: str) -> Weights:
        """A set that does not exist yet starts as the base model."""
        if name not in self.sets:
            shapes = self.sets["policy"].tensors if self.adapts and name != "base" else {}
            more = {key: torch.zeros_like(tensor) for key, tensor in shapes.items()}
            if name == "critic":
                more[VALUE_HEAD] = torch.zeros(self.network.width + 1, device=self.device)
            self.sets[name] = self.weights_of(self.network if self.adapts else self.load(self.network.traits), more)
        return self.sets[name]

    def facts(self) -> dict[str, Any]:
        return facts_of(self.network, self.device)

    def forward(
        self,
        name: str,
        pack: Arrays,
        depth: int,
        targets: Arrays,
        temperature: float,
        chunk: int,
        trains: bool,
        recomputes: bool,
    ) -> Arrays:
        self.head = None
        weights, wanted = self.named(name), to_tensors(targets)
        head: LanguageHead | ValueHead
        with torch.set_grad_enabled(trains):
            network = weights.activate()
            network.recomputes, network.compiles = recomputes, len(pack["tokens"]) >= FEWEST_COMPILED_ROWS
            hidden = network.run(pack_of(pack, depth))
            if VALUE_HEAD in weights.tensors:
                head = ValueHead(hidden, wanted["rows"], weights.tensors[VALUE_HEAD])
            else:
                head = LanguageHead(network, hidden, wanted["rows"], wanted["tokens"], temperature, chunk)
        self.head = head if trains else None
        return {kind: to_numbers(scores) for kind, scores in head.scores.items()}

    def backward(self, derivatives: Arrays) -> None:
        head, self.head = self.head, None
        assert head is not None
        head.backward(to_tensors(derivatives))

    def reduce(self, name: str) -> Numbers:
        self.head = None
        return to_numbers(self.named(name).sum_gradient())

    def step(self, name: str, steps: int, clip: float, settings: dict[str, float]) -> None:
        self.named(name).step(steps, clip, settings)

    def release(self, deeply: bool) -> None:
        self.head = None
        for weights in self.sets.values():
            weights.clear_gradient()
        if self.merged:
            self.merged.leave()
        # Capturing graphs again would cost more than a step, so they stay, and the memory that they point into.
        if deeply or not (self.sampler and self.sampler.graphs):
            self.sampler = self.merged = None
        if deeply:
            gc.collect()
            torch.cuda.empty_cache()

    @torch.no_grad()
    def begin(self, capacity: int, length: int, merges: bool) -> None:
        if self.merged:
            self.merged.leave()
        policy = self.sets["policy"]
        network = policy.activate()
        if merges:
            if self.merged is None or policy.is_touched:
                self.merged = self.merged or Merged(network)
                self.merged.refresh()
                policy.is_touched = False
            self.merged.enter()
        if self.sampler is None:
            # Shards are gathered in step, so no rank may skip a pass or replay one.
            kind = None if self.ranks.shards else self.device.type
            if self.captures is None:
                self.captures = kind == "cuda" and bool(network.traits.heads) and graphs_work(network)
            self.sampler = Sampler(network, self.stop_ids, trims=kind == "cpu", captures=self.captures)
        self.sampler.begin(capacity, length)

    @torch.no_grad()
    def prefill(self, kept: Numbers, pack: Arrays, depth: int) -> None:
        assert self.sampler is not None
        self.sampler.admit(kept.tolist(), pack_of(pack, depth))

    @torch.no_grad()
    def logprobs(self, parents: Numbers, temperatures: Numbers) -> Numbers:
        assert self.sampler is not None
        return to_numbers(self.sampler.logprobs(parents.tolist(), to_tensor(temperatures)))

    @torch.no_grad()
    def decode(self, parents: Numbers, replies: Arrays) -> Numbers:
        assert self.sampler is not None
        given = to_tensors(replies)
        given["quantiles"] = given["quantiles"].view(len(parents), -1)
        return to_numbers(self.sampler.decode(parents.tolist(), given))

    def shape(self, scale: float, shapes: dict[str, list[int]]) -> None:
        self.network.scale, self.sampler, self.merged = scale, None, None
        tensors = {name: torch.zeros(shape, device=self.device) for name, shape in shapes.items()}
        self.sets = {"policy": self.weights_of(self.network, tensors)}

    def drop(self, name: str) -> None:
        if name == "policy":
            self.sets[name].moments.clear()
        elif self.sets.pop(name, None) and not self.adapts:
            # A network refers to itself through its hooks.
            gc.collect()

    def reload(self) -> None:
        self.sampler = self.merged = None
        self.network = self.load(self.network.traits)
        self.sets["policy"] = self.weights_of(self.network, {})

    def blend(self, name: str, keep: float, towards: str = "policy") -> None:
        target = self.named(name).part("weights")
        for key, tensor in self.named(towards).part("weights").items():
            local(target[key]).mul_(keep).add_(local(tensor), alpha=1 - keep)

    def get(self, name: str, kind: str) -> dict[str, Any]:
        tensors = self.ranks.gather(self.named(name).part(kind))
        return {key: {"shape": list(tensor.shape), "data": to_numbers(tensor)} for key, tensor in tensors.items()}

    def put(self, name: str, kind: str, tensors: dict[str, Any]) -> None:
        for key, tensor in self.named(name).part(kind).items():
            fill(tensor, to_tensor(tensors[key]["data"]).view(tensor.shape))

    def write(self, name: str, kind: str, file: str) -> None:
        if tensors := self.ranks.gather(self.named(name).part(kind)):
            save_file(tensors, file)

    def read(self, name: str, kind: str, file: str) -> None:
        with safe_open(file, "pt") as stored:
            keys = set(stored.keys())
            for key, tensor in self.named(name).part(kind).items():
                if key not in keys or stored.get_slice(key).get_shape() != list(tensor.shape):
                    raise InputError(f'{file} has no "{key}" of shape {list(tensor.shape)}. Is it another model\'s?')
                fill(tensor, stored.get_tensor(key))

    def export(self, folder: str) -> None:
        model, parameters = self.network.model, self.sets["policy"].part("weights")
        buffers = {name: buffer for name, buffer in model.named_buffers() if name in model.state_dict()}
        if tensors := self.ranks.gather(parameters | buffers):
            model.save_pretrained(folder, state_dict=tensors)

    def memory(self) -> dict[str, int]:
        return memory_of(self.device)
