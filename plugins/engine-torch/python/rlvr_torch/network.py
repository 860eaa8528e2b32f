"""A transformers causal LM, cut before its head so that logits can be made a chunk at a time."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint
from transformers import AutoModelForCausalLM
from transformers.pytorch_utils import Conv1D

from . import attention
from .arrays import upload
from .attention import Attend
from .compiler import Compiler
from .errors import InputError
from .logits import Shaping
from .lora import Adapted, adapt
from .pack import Pack, attention_over


class Heads(NamedTuple):
    """The shape of one layer's attention."""

    queries: int
    keys: int
    width: int
    value_width: int


@dataclass
class Traits:
    """What probe.py finds out about a model."""

    shaping: Shaping
    # [inputs, outputs] of each module that can take an adapter.
    linears: dict[str, list[int]] = field(default_factory=dict)
    # Each layer's, if the model runs on our attention, which lets sequences share a prefix.
    heads: list[Heads] = field(default_factory=list)
    # Whether that attention can use the flash kernel.
    flash: bool = False
    # What stands in the way of that `sharing`, and then of `caching` with the model's own cache in a padded batch.
    obstacles: dict[str, str] = field(default_factory=dict)


def load_model(folder: str, dtype: torch.dtype) -> Any:
    try:
        model, report = AutoModelForCausalLM.from_pretrained(
            folder, dtype=dtype, use_safetensors=True, trust_remote_code=False, output_loading_info=True
        )
    except (ValueError, OSError) as error:
        reason = str(error).strip().splitlines()[0]
        raise InputError(
            f"transformers cannot load {folder} as a causal LM: {reason} Every machine needs the model at that path, "
            "and code that comes with a model is not run."
        ) from error
    if report["missing_keys"]:
        raise InputError(f'The weights in {folder} lack "{min(report["missing_keys"])}". Fetch the model again.')
    # Dropout stays off, or the policy would differ from itself.
    return model.eval().requires_grad_(False)


def call_layer(layer: nn.Module, attend: Attend | None, *args: Any, **options: Any) -> Any:
    """Nothing in here tells one layer from the next, so all share one compiled form."""
    attention.current.attend = attend
    return type(layer).forward(layer, *args, **options)


class Network(nn.Module):
    def __init__(
        self, folder: str, stored: torch.dtype, computed: torch.dtype, vocabulary: int, compiler: Compiler
    ) -> None:
        super().__init__()
        self.model, self.compiler = load_model(folder, stored), compiler
        self.config = self.model.config.get_text_config()
        if not isinstance(self.head, nn.Linear):
            raise InputError(f"The model in {folder} has no linear head, so its logits cannot be made in chunks.")
        self.stored, self.computed, self.width = stored, computed, self.head.in_features
        self.traits = Traits(Shaping(min(vocabulary, self.head.out_features)))
        self.run_head, self.head.forward = self.head.forward, self.intercept
        # What the model gets in place of its logits. The probe reads what it does to them.
        self.decoy = torch.zeros(1, 1, self.head.out_features)
        self.hidden: Tensor | None = None
        self.adaptable: dict[str, Adapted] = {}
        self.scale = 1.0
        # Both are set for each pass.
        self.recomputes = self.compiles = False
        stacks = [module for module in self.model.modules() if isinstance(module, nn.ModuleList)]
        self.layers = list(max(stacks, key=lambda stack: sum(p.numel() for p in stack.parameters()), default=[]))
        self.attends: Sequence[Attend | None] = [None] * len(self.layers)
        for index, layer in enumerate(self.layers):
            layer.forward = partial(self.run_layer, index)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @property
    def head(self) -> Any:
        return self.model.get_output_embeddings()

    @property
    def layer_configs(self) -> list[Any]:
        """Where layers differ, as Gemma 4's do, the whole model's config refuses to give their sizes."""
        return list(self.config.per_layer_config) if self.config.is_heterogeneous else [self.config]

    def linear_modules(self) -> dict[str, nn.Module]:
        modules = self.model.named_modules()
        return {name: one for name, one in modules if isinstance(one, nn.Linear | Conv1D) and one is not self.head}

    def adopt(self, traits: Traits) -> None:
        self.traits = traits
        if traits.heads:
            self.model.set_attn_implementation(attention.NAME)
        self.adaptable = {name: adapt(self.model.get_submodule(name)) for name in traits.linears}

    def intercept(self, hidden: Tensor) -> Tensor:
        self.hidden = hidden
        self.decoy = upload(self.decoy, hidden.device)
        return self.decoy.clone()

    def fused(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return partial(self.compiler.call, function) if self.compiles else function

    def run_layer(self, index: int, *args: Any, **options: Any) -> Any:
        # Only flash attention has one form for every pack, and only our attention is known to compile.
        call = self.fused(call_layer) if self.traits.flash else call_layer
        if self.compiles and torch.is_grad_enabled() and args:
            # Or the first layer, whose input needs no gradient, would be compiled apart.
            args[0].requires_grad_()
        run = partial(call, self.layers[index], self.attends[index], **options)
        # transformers checkpoints only in training mode, which would turn dropout on.
        if self.recomputes and torch.is_grad_enabled():
            return checkpoint(run, *args, use_reentrant=False)
        return run(*args)

    def precision(self) -> AbstractContextManager[Any]:
        return nullcontext() if self.stored == self.computed else torch.autocast(self.device.type, self.computed)

    def forward(self, ids: Tensor, **options: Any) -> tuple[Tensor, Any]:
        """The head's input at every position, and the model's own output."""
        with self.precision():
            output = self.model(input_ids=ids, **{"use_cache": False} | options)
        hidden, self.hidden = self.hidden, None
        return hidden, output

    def attending(self, attends: Sequence[Attend], ids: Tensor, positions: Tensor) -> Tensor:
        """The head's input for each token, with each layer's attention given."""
        self.attends = attends
        try:
            return self(ids, position_ids=positions)[0].flatten(0, 1)
        finally:
            # They may hold a whole cache.
            self.attends, attention.current.attend = [None] * len(self.layers), None

    def attention_over(self, pack: Pack) -> Attend:
        return attention_over(pack, self.device, self.computed, self.traits.flash)

    def run_pack(self, pack: Pack, attends: Sequence[Attend]) -> Tensor:
        ids, positions = (upload(part[None], self.device) for part in (pack.tokens, pack.positions))
        return self.attending(attends, ids, positions)

    def run(self, pack: Pack) -> Tensor:
        """The head's input for each row."""
        if self.traits.heads:
            return self.run_pack(pack, [self.attention_over(pack)] * len(self.layers))
        # Padding is on the right, where a causal model does not see it.
        hidden = self(upload(pack.tokens[pack.members], self.device))[0]
        return hidden.flatten(0, 1).index_select(0, upload(pack.owners, self.device))

    def project(self, hidden: Tensor) -> Tensor:
        """The head's own output."""
        with self.precision():
            return self.run_head(hidden)
