"""A pack is a tree of sequences with one row per distinct prefix. This is attention over one."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import pad, scaled_dot_product_attention

from .arrays import upload
from .attention import Attend, flash

SMALLEST_TILE = 32


@dataclass
class Pack:
    """As src/pack.ts describes it. It stays in main memory, so that reading it never waits for a device."""

    tokens: Tensor
    positions: Tensor
    ends: Tensor
    owners: Tensor
    members: Tensor

    @property
    def depth(self) -> int:
        return self.members.shape[1]

    @property
    def lengths(self) -> Tensor:
        return self.positions[self.members[:, -1]] + 1

    @property
    def real(self) -> Tensor:
        """Which entries of `members` are not padding."""
        return torch.arange(self.depth) < self.lengths[:, None]


def aligned(count: int) -> int:
    """CUDA's kernels copy a mask whose rows are not aligned."""
    return -(-count // 16) * 16


def spread(states: Tensor, rows: Tensor) -> Tensor:
    """Picks [batch, heads, places, width] from [1, heads, rows, width], by [batch, places] of rows."""
    return states[0].transpose(0, 1).index_select(0, rows.flatten()).unflatten(0, rows.shape).transpose(1, 2)


def padded_attention(query: Tensor, key: Tensor, value: Tensor, bias: Tensor | None, scale: float | None) -> Tensor:
    """Causal, unless it has a bias. Gives [batch * places, heads, width]."""
    # On CUDA only the flash kernel takes grouped heads, and it takes neither a mask nor fp32.
    if query.device.type != "cpu":
        key, value = (states.repeat_interleave(query.shape[1] // key.shape[1], 1) for states in (key, value))
    grouped = key.shape[1] != query.shape[1]
    output = scaled_dot_product_attention(
        query, key, value, bias, is_causal=bias is None, scale=scale, enable_gqa=grouped
    )
    return output.transpose(1, 2).flatten(0, 1)


class VariableLength:
    """The rows that a member adds to the tree are its queries, and its whole path its keys. Nothing is padded."""

    def __init__(self, pack: Pack, device: torch.device) -> None:
        added = torch.bincount(pack.owners // pack.depth, minlength=len(pack.members))
        adds = added > 0
        self.paths, self.depth = upload(pack.members[pack.real & adds[:, None]], device), pack.depth
        queries, keys = (pad(counts[adds].cumsum(0), (1, 0)).int() for counts in (added, pack.lengths))
        self.starts = upload(queries, device), upload(keys, device)

    def __call__(self, query: Tensor, key: Tensor, value: Tensor, scale: float | None) -> Tensor:
        query, key, value = (states[0].transpose(0, 1) for states in (query, key, value))
        key, value = key.index_select(0, self.paths), value.index_select(0, self.paths)
        return flash((query, key, value), self.starts, (self.depth, self.depth), scale)[0][None]


class ByMember:
    """Each member is a causal sequence, which needs no mask but repeats what members share."""

    def __init__(self, pack: Pack, device: torch.device) -> None:
        self.members, self.owners = upload(pack.members, device), upload(pack.owners, device)

    def __call__(self, query: Tensor, key: Tensor, value: Tensor, scale: float | None) -> Tensor:
        query, key, value = (spread(states, self.members) for states in (query, key, value))
        return padded_attention(query, key, value, None, scale).index_select(0, self.owners)[None]


class ByTile:
    """Runs of rows are the queries, and the rows that a run can see its keys, under a mask."""

    def __init__(self, pack: Pack, device: torch.device, dtype: torch.dtype) -> None:
        count, size = len(pack.tokens), aligned(max(SMALLEST_TILE, pack.depth // 2))
        rows = torch.arange(-(-count // size) * size)
        # A row of padding sees only itself.
        ends, queries = torch.cat([pack.ends, rows[count:] + 1]), rows.view(-1, size)
        seen = (rows <= queries[:, -1:]) & (ends > queries[:, :1])
        keys = (~seen).int().argsort(dim=1, stable=True)[:, : aligned(int(seen.sum(1).max()))]
        ends, queries, keys = (upload(part, device) for part in (ends, queries, keys))
        visible = (keys[:, None] <= queries[:, :, None]) & (queries[:, :, None] < ends[keys][:, None])
        self.queries, self.keys = queries.clamp(max=count - 1), keys.clamp(max=count - 1)
        # Made once, or each layer would keep its own copy for the backward pass.
        self.bias = torch.where(visible[:, None], 0.0, -torch.inf).to(dtype)

    def __call__(self, query: Tensor, key: Tensor, value: Tensor, scale: float | None) -> Tensor:
        tiles = spread(query, self.queries), spread(key, self.keys), spread(value, self.keys)
        return padded_attention(*tiles, self.bias.to(value.dtype), scale)[None, : query.shape[2]]


def attention_over(pack: Pack, device: torch.device, dtype: torch.dtype, has_flash: bool) -> Attend:
    if has_flash:
        return VariableLength(pack, device)
    shares_much = 2 * len(pack.tokens) < pack.members.numel()
    return ByTile(pack, device, dtype) if shares_much else ByMember(pack, device)
