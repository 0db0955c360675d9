"""The attentional RNN, laid out as by Chen et al. (2018): an LSTM asks the attention, and a second reads its answer.

Nothing flows back from the attention into the first LSTM, so each runs over a whole sentence in one kernel.
"""

import torch
from torch import Tensor, nn

from smtnmt.nmt.pytorch.batches import PADDING, Batch
from smtnmt.nmt.pytorch.network import Network, attention_weights, join_heads, linear, split_heads
from smtnmt.nmt.pytorch.plan import Architecture


class Rnn(Network):
    """A `Network` of LSTMs, whose encoder reads in both directions."""

    packed = False

    def __init__(self, architecture: Architecture, dropout: float) -> None:
        super().__init__(architecture, dropout)
        width, hidden = architecture.width, architecture.hidden
        self.forwards, self.backwards = (
            nn.LSTM(width, hidden, architecture.layers, batch_first=True) for _ in range(2)
        )
        self.source_norm = nn.LayerNorm(2 * hidden + width)
        self.source_input = linear(2 * hidden + width, 2 * width)
        self.asking = nn.LSTM(width, hidden, batch_first=True)
        self.query_norm, self.query = nn.LayerNorm(hidden), linear(hidden, width)
        self.reading = nn.LSTM(2 * width, hidden, architecture.layers, batch_first=True)
        self.output, self.output_norm = linear(2 * hidden + width, width), nn.LayerNorm(width)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        memory = self.start(batch.source, batch.source_pair != PADDING)
        outputs, weights, _ = self._decode(batch.previous, memory, [])
        return outputs, weights

    def start(self, source: Tensor, present: Tensor) -> list[Tensor]:
        embedded = self.dropout(self.embed(source))
        # Each sentence is mirrored within its own length, so that its padding comes last in both directions.
        mirrored = (present.sum(1, keepdim=True) - 1 - torch.arange(source.shape[1], device=source.device)).clamp(min=0)
        backwards, _ = self.backwards(embedded.take_along_dim(mirrored[..., None], 1))
        read = [self.forwards(embedded)[0], backwards.take_along_dim(mirrored[..., None], 1), embedded]
        encoded = self.dropout(self.source_norm(torch.cat(read, -1)))
        return [*split_heads(self.source_input(encoded), 2, self.architecture.heads), self.mask(present[:, None])]

    def step(
        self, previous: Tensor, position: int, memory: list[Tensor], past: list[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        outputs, _, states = self._decode(
            previous.view(-1, 1), memory, [each.transpose(0, 1).contiguous() for each in past]
        )
        return outputs.view(*previous.shape, -1), [each.transpose(0, 1) for each in states]

    def _decode(
        self, previous: Tensor, memory: list[Tensor], states: list[Tensor]
    ) -> tuple[Tensor, Tensor, list[Tensor]]:
        """The outputs, the attention, and the last states of both LSTMs. A sentence may have several rows."""
        keys, values, mask = memory
        embedded = self.dropout(self.embed(previous))
        asked, first = self.asking(embedded, tuple(states[:2]) or None)
        asked = self.query_norm(asked)
        queries = self.query(asked).reshape(len(keys), -1, self.architecture.width)
        weights = attention_weights(split_heads(queries, 1, self.architecture.heads)[0], keys, mask)
        context = join_heads(weights @ values).reshape(embedded.shape)
        read, second = self.reading(torch.cat([embedded, context], -1), tuple(states[2:]) or None)
        outputs = self.output_norm(self.output(self.dropout(torch.cat([asked, read, context], -1))))
        return outputs, weights, [*first, *second]
