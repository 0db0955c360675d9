"""How long a training is: in updates, and roughly in time."""

from dataclasses import dataclass

from smtnmt.base.errors import TrainingError
from smtnmt.nmt.options import NetworkOptions, TrainingOptions

_SMALLEST_BATCH = 50
_VALIDATION_UPDATES = 200, 5000  # Once an epoch, within these.


@dataclass(frozen=True)
class Schedule:
    """The sizes and counts of one training, fitted to its corpus."""

    batch_tokens: int  # Of the target side.
    batch_source_tokens: int  # In such a batch, on average.
    updates: int
    warmup: int
    validation: int  # Updates between two.

    @classmethod
    def of(cls, options: TrainingOptions, source_tokens: int, tokens: int) -> Schedule:
        """The schedule for a corpus of `source_tokens` and target `tokens`, the ends of sentences included."""
        batch = options.batch_tokens
        if options.least_updates:
            batch = min(batch, max(_SMALLEST_BATCH, options.epochs * tokens // options.least_updates))
        epoch = -(-tokens // batch)
        updates = min(options.updates, options.epochs * epoch)
        warmup = max(1, round(options.warmup * updates if options.warmup < 1 else options.warmup))
        if options.warmup >= updates:
            raise TrainingError(
                f"The training would end after about {updates:,} updates, inside its warm-up of {warmup:,}. "
                "Lower training.warmup or training.batch_tokens, add data, or choose a smaller --size."
            )
        validation = min(max(epoch, _VALIDATION_UPDATES[0]), _VALIDATION_UPDATES[1])
        return cls(batch, max(1, round(batch * source_tokens / tokens)), updates, warmup, validation)


def parameters(network: NetworkOptions) -> int:
    """A network's number of parameters, roughly, with a vocabulary that suits the width."""
    width, hidden = network.width, network.hidden
    layer = 12 * width**2 + 4 * width * hidden if network.type == "transformer" else 9 * width * hidden + 24 * hidden**2
    return network.layers * layer + width * min(width**2 // 7, 36_000)


def cpu_seconds(network: NetworkOptions, options: TrainingOptions, tokens: int, rate: float) -> float:
    """A rough forecast for one core at the trainer's `rate`, if the training does not stop early."""
    seen = min(options.epochs * tokens, options.updates * options.batch_tokens)
    return seen * parameters(network) / rate
