"""One update of a network: the loss, its gradient, and the optimiser's step."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from smtnmt.nmt.pytorch.batches import PADDING, Batch
from smtnmt.nmt.pytorch.corpus import NO_LINK
from smtnmt.nmt.pytorch.network import Network
from smtnmt.nmt.pytorch.optimiser import Optimiser
from smtnmt.nmt.pytorch.plan import Regime

_LEAST_PROBABILITY = 1e-6


def faster_precision(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware multiplies it. Elsewhere it would be emulated, more slowly than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def gradients(network: Network, batch: Batch, regime: Regime) -> tuple[dict[str, Tensor], Tensor]:
    """The gradient of a batch's summed loss by parameter, and the cross-entropy of each token.

    The loss is the label-smoothed cross-entropy, plus that of half the heads with the word links (Garg et al. 2019).
    """
    outputs, attention = network(batch)
    present = (batch.target_pair != PADDING).flatten()
    logits = network.logits(outputs.flatten(0, 1) * present[:, None])  # So padding gives no gradient.
    with torch.no_grad():  # By hand, this takes a third of the passes over the training's largest tensor.
        errors = logits.softmax(-1)
        targets = torch.arange(len(errors), device=errors.device), batch.target.flatten()
        right = errors[targets].float()
        errors[targets] = (right - (1 - regime.label_smoothing)).to(errors)
        errors -= regime.label_smoothing / errors.shape[-1]
    ends, slopes = [logits], [errors]
    if regime.guided_alignment:
        link = batch.link[:, None, :, None]
        guided = attention[:, : (attention.shape[1] + 1) // 2]
        chosen = guided.take_along_dim(link.clamp(min=0), -1).float()
        ends.append(-(chosen.mean(1, keepdim=True) + _LEAST_PROBABILITY).log())
        slopes.append((link != NO_LINK) * regime.guided_alignment)
    names, parameters = zip(*network.named_parameters(), strict=True)
    found = dict(zip(names, torch.autograd.grad(ends, parameters, slopes), strict=True))
    return found, -(right + _LEAST_PROBABILITY).log() * present


class Learner:
    """Trains a network, a batch at a time. On a GPU each shape of batch is recorded once as a graph, and replayed."""

    def __init__(self, network: Network, regime: Regime, device: torch.device) -> None:
        if device.type == "cuda":
            torch.cuda.set_stream(torch.cuda.Stream())  # The default stream cannot be recorded.
        self.network = network.to(device, faster_precision(device))
        self.optimiser = Optimiser(network, regime)
        self._regime = regime
        self._totals = torch.zeros(2, device=device)
        self._graphs: dict[tuple[int, ...], tuple[torch.cuda.CUDAGraph, Tensor]] = {}
        self._pool = torch.cuda.graph_pool_handle() if device.type == "cuda" else None  # The graphs share memory.

    def learn(self, fields: NDArray[np.int64]) -> None:
        batch = torch.from_numpy(fields)
        if not self._totals.is_cuda:
            self._update(batch)
        elif recorded := self._graphs.get(fields.shape):
            graph, slot = recorded
            slot.copy_(batch.pin_memory(), non_blocking=True)
            graph.replay()
        else:
            graph, slot = self._graphs[fields.shape] = torch.cuda.CUDAGraph(), batch.to(self._totals.device)
            self._update(slot)  # Recording computes nothing, and needs the libraries to have seen this shape.
            with torch.cuda.graph(graph, self._pool, torch.cuda.current_stream()):
                self._update(slot)

    def take_loss(self) -> tuple[float, int]:
        """The mean cross-entropy and the number of target tokens since the last call."""
        loss, tokens = self._totals.tolist()
        self._totals.zero_()
        return loss / tokens, round(tokens)

    def _update(self, fields: Tensor) -> None:
        batch = Batch(*fields)
        found, losses = gradients(self.network, batch, self._regime)
        self.optimiser.step(found)
        self._totals += torch.stack([losses.sum(), (batch.target_pair != PADDING).sum()])
