"""The calls that the plugin makes. src/methods.ts gives their types and meanings."""

import gc
import os
import sys
from typing import Any

import torch
import transformers
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor

from .arrays import Numbers, to_numbers, to_tensor
from .attention import Pack
from .decoders import Decoder, decoder_for
from .draw import Draws, draw
from .errors import InputError
from .heads import LanguageHead, ValueHead, entropy_of
from .network import Network, Traits
from .probe import context_length, probe
from .ranks import Ranks, choose_device, fill, local
from .weights import VALUE_HEAD, Weights

Arrays = dict[str, Numbers]


class Engine:
    def __init__(
        self,
        folder: str,
        vocabulary: int,
        device: str,
        adapts: bool,
        shards: bool,
        deterministic: bool,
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
        self.folder, self.vocabulary, self.adapts = folder, vocabulary, adapts
        self.network = self.load(None)
        self.sets = {"policy": self.weights_of(self.network, {})}
        self.head: LanguageHead | ValueHead | None = None
        self.decoder: Decoder | None = None
        self.hidden: Tensor | None = None

    def load(self, traits: Traits | None) -> Network:
        network = Network(self.folder, self.dtype if self.adapts else torch.float32, self.dtype, self.vocabulary)
        # A model that needs sharding is probed in main memory.
        if not self.ranks.shards:
            network.to(self.device)
        network.adopt(traits or probe(network))
        self.ranks.place(network.requires_grad_(not self.adapts), network.layers)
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

    def tensors(self, arrays: Arrays) -> dict[str, Tensor]:
        return {name: to_tensor(numbers, self.device) for name, numbers in arrays.items()}

    def pack(self, arrays: Arrays, depth: int) -> Pack:
        parts = self.tensors(arrays)
        return Pack(**parts | {"members": parts["members"].view(-1, depth)})

    def facts(self) -> dict[str, Any]:
        network, config, is_cuda = self.network, self.network.config, self.device.type == "cuda"
        heads = getattr(config, "num_attention_heads", None) or 1
        head_width = getattr(config, "head_dim", None) or network.width // heads
        return {
            "device": torch.cuda.get_device_name(self.device) if is_cuda else self.device.type,
            "deviceBytes": torch.cuda.get_device_properties(self.device).total_memory if is_cuda else None,
            "dtype": str(self.dtype).removeprefix("torch."),
            "numberBytes": self.dtype.itemsize,
            "weightBytes": sum(local(parameter).nbytes for parameter in network.parameters()),
            "contextLength": context_length(config),
            "vocabulary": network.vocabulary,
            "layers": max(1, len(network.layers)),
            "width": network.width,
            "keyWidth": head_width * (getattr(config, "num_key_value_heads", None) or heads),
            "linears": network.traits.linears,
            "shares": network.traits.shares,
            "caches": network.traits.shares or network.traits.caches,
        }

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
        weights, wanted = self.named(name), self.tensors(targets)
        head: LanguageHead | ValueHead
        with torch.set_grad_enabled(trains):
            network = weights.activate()
            network.recomputes = recomputes
            hidden = network.run(self.pack(pack, depth))
            if VALUE_HEAD in weights.tensors:
                head = ValueHead(hidden, wanted["rows"], weights.tensors[VALUE_HEAD])
            else:
                head = LanguageHead(network, hidden, wanted["rows"], wanted["tokens"], temperature, chunk)
        self.head = head if trains else None
        return {kind: to_numbers(scores) for kind, scores in head.scores.items()}

    def backward(self, derivatives: Arrays) -> None:
        head, self.head = self.head, None
        assert head is not None
        head.backward(self.tensors(derivatives))

    def reduce(self, name: str) -> Numbers:
        self.head = None
        return to_numbers(self.named(name).sum_gradient())

    def step(self, name: str, steps: int, clip: float, settings: dict[str, float]) -> None:
        self.named(name).step(steps, clip, settings)

    def release(self, deeply: bool) -> None:
        self.head = self.decoder = self.hidden = None
        for weights in self.sets.values():
            weights.clear_gradient()
        if deeply:
            gc.collect()
            torch.cuda.empty_cache()

    @torch.no_grad()
    def prefill(self, pack: Arrays, depth: int, rows: int, room: int) -> None:
        self.decoder = decoder_for(self.sets["policy"].activate(), rows, room)
        self.hidden = self.decoder.start(self.pack(pack, depth))

    @torch.no_grad()
    def advance(self, rows: Arrays) -> None:
        assert self.decoder is not None
        self.hidden = self.decoder.advance(**self.tensors(rows))

    @torch.no_grad()
    def table(self, temperatures: Numbers) -> Tensor:
        return self.network.logits(self.hidden, to_tensor(temperatures, self.device)[:, None]).log_softmax(-1)

    def logprobs(self, temperatures: Numbers) -> Numbers:
        return to_numbers(self.table(temperatures))

    def draw(self, temperatures: Numbers, draws: Arrays) -> Arrays:
        table, wanted = self.table(temperatures), Draws(**self.tensors(draws))
        probs = table.exp()
        tokens = draw(table, probs, wanted)
        found = {
            "tokens": tokens,
            "logprobs": table[wanted.rows, tokens],
            "entropy": entropy_of(table, probs)[wanted.rows],
        }
        return {kind: to_numbers(values) for kind, values in found.items()}

    def shape(self, scale: float, shapes: dict[str, list[int]]) -> None:
        self.network.scale = scale
        tensors = {name: torch.zeros(shape, device=self.device) for name, shape in shapes.items()}
        self.sets = {"policy": self.weights_of(self.network, tensors)}

    def drop(self, name: str) -> None:
        if name == "policy":
            self.sets[name].moments.clear()
        elif self.sets.pop(name, None) and not self.adapts:
            # A network refers to itself through its hooks.
            gc.collect()

    def reload(self) -> None:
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
            fill(tensor, to_tensor(tensors[key]["data"], self.device).view(tensor.shape))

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
        if self.device.type == "cuda":
            return {"current": torch.cuda.memory_allocated(), "peak": torch.cuda.max_memory_allocated()}
        if sys.platform == "win32":
            return {"current": 0, "peak": 0}
        import resource

        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        if sys.platform == "darwin":
            return {"current": peak, "peak": peak}
        with open("/proc/self/statm") as figures:
            return {"current": int(figures.read().split()[1]) * resource.getpagesize(), "peak": peak * 1024}
