"""From a pack's last hidden rows to per-token scores, and from their derivatives back through the network."""

import torch
from torch import Tensor

from .arrays import upload
from .logits import Distribution, Shaping
from .network import Network


class ValueHead:
    """`weights` holds one weight per dimension, then a bias."""

    def __init__(self, hidden: Tensor, rows: Tensor, weights: Tensor) -> None:
        self.values = hidden.index_select(0, upload(rows, hidden.device)).float() @ weights[:-1] + weights[-1]
        self.scores = {"values": self.values}

    def backward(self, derivatives: dict[str, Tensor]) -> None:
        self.values.backward(upload(derivatives["dValues"], self.values.device))


def measure(raw: Tensor, shaping: Shaping, temperature: Tensor, tokens: Tensor) -> Tensor:
    """[rows, 3] of the token's logprob, the entropy, and the log of the softmax's denominator."""
    whole = Distribution(shaping.logits(raw, temperature))
    logprobs = whole.logprobs(torch.arange(len(tokens), device=tokens.device), tokens)
    return torch.stack([logprobs, whole.entropy, (whole.peak + whole.log_total)[:, 0]], 1)


def differentiate(
    raw: Tensor, shaping: Shaping, temperature: Tensor, tokens: Tensor, measures: Tensor, derivatives: Tensor
) -> Tensor:
    """The loss's derivative by `raw`, from [rows, 2] of those by the logprob and by the entropy."""
    (_, entropy, normaliser), (by_logprob, by_entropy) = measures.split(1, 1), derivatives.split(1, 1)

    def through_softmax(raw: Tensor) -> tuple[Tensor, Tensor]:
        logits = shaping.logits(raw, temperature)
        slope, logprobs = shaping.slope(logits, temperature), logits.sub_(normaliser)
        factors = torch.addcmul(-(by_logprob + by_entropy * entropy) * slope, logprobs, -by_entropy * slope)
        return logprobs.exp_().mul_(factors), slope

    # For a likely token the two terms nearly cancel, so they meet before any rounding.
    own, slope = through_softmax(raw.gather(1, tokens[:, None]))
    return through_softmax(raw)[0].to(raw.dtype).scatter_(1, tokens[:, None], (own + by_logprob * slope).to(raw.dtype))


class LanguageHead:
    """Logits exist for one chunk of rows at a time, and all but the last are made again for the backward pass.

    Once compiled, `measure` and `differentiate` have them in fp32 only in registers.
    """

    def __init__(
        self, network: Network, hidden: Tensor, rows: Tensor, tokens: Tensor, temperature: float, chunk: int
    ) -> None:
        self.network, self.shaping, device = network, network.traits.shaping, hidden.device
        # Sequences that share a prefix and its next token share a row of logits.
        pairs, self.places = (rows * self.shaping.vocabulary + tokens).unique(return_inverse=True)
        self.hidden = hidden.index_select(0, upload(pairs // self.shaping.vocabulary, device))
        self.tokens = upload(pairs % self.shaping.vocabulary, device)
        self.temperature = torch.full((), temperature, device=device)
        self.spans = [slice(start, start + chunk) for start in range(0, len(pairs), chunk)]
        self.measures = torch.empty(len(pairs), 3, device=device)
        self.last: tuple[Tensor, Tensor] | None = None
        for span in self.spans:
            self.last = self.project(span)
            with torch.no_grad():
                given = self.last[1].detach(), self.shaping, self.temperature, self.tokens[span]
                self.measures[span] = network.fused(measure)(*given)
        logprobs, entropy, _ = self.measures[upload(self.places, device)].unbind(1)
        self.scores = {"logprobs": logprobs, "entropy": entropy}

    def project(self, span: slice) -> tuple[Tensor, Tensor]:
        hidden = self.hidden[span].detach().requires_grad_()
        return hidden, self.network.project(hidden)

    def backward(self, derivatives: dict[str, Tensor]) -> None:
        by_target = torch.stack([derivatives["dLogprobs"], derivatives["dEntropy"]], 1)
        by_row = upload(torch.zeros(len(self.tokens), 2).index_add_(0, self.places, by_target), self.tokens.device)
        slopes = torch.empty_like(self.hidden)
        for span in reversed(self.spans):
            (hidden, raw), self.last = self.last or self.project(span), None
            given = self.shaping, self.temperature, self.tokens[span], self.measures[span], by_row[span]
            raw.backward(self.network.fused(differentiate)(raw.detach(), *given))
            slopes[span] = hidden.grad
        self.hidden.backward(slopes)
