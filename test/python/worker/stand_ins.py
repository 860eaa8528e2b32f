"""What a CPU has in place of CUDA's flash kernel and its graphs, written from their documented behaviour."""

import contextlib
from unittest import mock

import torch


def attention(query, key, value, query_starts, key_starts, causal, scale, key_counts=None):
    outputs, totals = [], []
    for at in range(len(query_starts) - 1):
        start = int(key_starts[at])
        end = int(key_starts[at + 1]) if key_counts is None else start + int(key_counts[at])
        assert end <= key_starts[at + 1]
        own = query[query_starts[at] : query_starts[at + 1]]
        keys, values = (part[start:end].repeat_interleave(query.shape[1] // key.shape[1], 1) for part in (key, value))
        scores = torch.einsum("qhd,khd->hqk", own, keys).float() * (scale or query.shape[2] ** -0.5)
        if causal:
            scores = scores.masked_fill(torch.ones(scores.shape[1:]).triu(1 + len(keys) - len(own)).bool(), -torch.inf)
        outputs.append(torch.einsum("hqk,khd->qhd", scores.softmax(2).to(values.dtype), values))
        totals.append(scores.logsumexp(2).nan_to_num(neginf=torch.inf))
    return torch.cat(outputs), torch.cat(totals, 1)


def forward(query, key, value, query_starts, key_starts, most_queries, most_keys, dropout, causal, _, **options):
    assert query_starts.dtype == key_starts.dtype == torch.int32
    assert query_starts.diff().max() <= most_queries and key_starts.diff().max() <= most_keys
    given = query_starts, key_starts, causal, options.get("scale"), options.get("seqused_k")
    output, totals = attention(query, key, value, *given)
    states = torch.zeros(2, dtype=torch.uint64), torch.zeros((), dtype=torch.uint64)
    return torch.empty_like(query).copy_(output), totals, *states, query.new_empty(0)


def backward(slopes, query, key, value, output, _, query_starts, key_starts, *rest, **options):
    # A kernel runs below autograd.
    with torch._C._SetExcludeDispatchKeyGuard(torch._C.DispatchKey.AutogradFunctionality, False), torch.enable_grad():
        inputs = [part.detach().requires_grad_() for part in (query, key, value)]
        found = torch.autograd.grad(
            attention(*inputs, query_starts, key_starts, True, options.get("scale"))[0], inputs, slopes
        )
    return tuple(torch.empty_like(part).copy_(gradient) for part, gradient in zip(inputs, found, strict=True))


kernels = torch.library.Library("aten", "IMPL")
kernels.impl("_flash_attention_forward", torch.compiler.disable(forward), "CPU")
kernels.impl("_flash_attention_backward", backward, "CPU")


class Recording(torch.utils._python_dispatch.TorchDispatchMode):
    """Like a CUDA graph, it replays kernels on the tensors that it saw, and runs none of the Python around them."""

    def __init__(self):
        super().__init__()
        self.calls = []

    def __torch_dispatch__(self, kernel, types, args=(), options=None):
        assert not {torch.Tag.data_dependent_output} & set(kernel.tags), f"{kernel} waits for the device"
        for at, argument in enumerate(kernel._schema.arguments[: len(args)]):
            if argument.alias_info and argument.alias_info.is_write:
                self.overwritten.append((args[at], args[at].clone()))
        result = kernel(*args, **options or {})
        self.calls.append((kernel, args, options or {}, result))
        return result

    def capture_begin(self, *_, **__):
        self.overwritten = []
        self.__enter__()

    def capture_end(self):
        self.__exit__(None, None, None)
        for tensor, before in reversed(self.overwritten):
            tensor.copy_(before)

    def replay(self):
        for kernel, args, options, result in self.calls:
            pairs = zip(*map(torch.utils._pytree.tree_leaves, (result, kernel(*args, **options))), strict=True)
            for old, new in pairs:
                if isinstance(old, torch.Tensor) and old.data_ptr() != new.data_ptr():
                    old.copy_(new)


@contextlib.contextmanager
def graphs_on_cpu():
    names = ("graph_pool_handle", "Stream", "stream", "current_stream", "set_sync_debug_mode")
    with mock.patch.multiple(torch.cuda, CUDAGraph=Recording, **dict.fromkeys(names, mock.MagicMock())):
        yield
