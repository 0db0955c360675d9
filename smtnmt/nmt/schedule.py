"""How long a training is, and the options that tell Marian."""

from dataclasses import dataclass

from smtnmt.base.errors import TrainingError
from smtnmt.nmt.options import NetworkOptions, TrainingOptions

_SMALLEST_BATCH = 50
_COOLING_STEPS = 8
_VALIDATION_UPDATES = 200, 5000  # Once an epoch, within these.
# Parameters × target tokens in a second of one core, as pymarian's build trains on AMD EPYC.
_CPU_RATES = {"transformer": 4e9, "rnn": 1e9}


@dataclass(frozen=True)
class Schedule:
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
    """Roughly, with a vocabulary that suits the width."""
    width, hidden = network.width, network.hidden
    layer = 12 * width**2 + 4 * width * hidden if network.type == "transformer" else 9 * width * hidden + 24 * hidden**2
    return network.layers * layer + width * min(width**2 // 7, 36_000)


def cpu_seconds(network: NetworkOptions, options: TrainingOptions, tokens: int) -> float:
    """A rough forecast for one core, if the training does not stop early."""
    seen = min(options.epochs * tokens, options.updates * options.batch_tokens)
    return seen * parameters(network) / _CPU_RATES[network.type]


def marian_options(network: NetworkOptions, options: TrainingOptions, schedule: Schedule) -> dict[str, object]:
    architectures: dict[str, dict[str, object]] = {
        "transformer": {
            "type": "transformer",
            "transformer-dim-ffn": network.hidden,
            "transformer-heads": network.heads,
            "transformer-ffn-activation": "relu",
            "transformer-depth-scaling": True,
            "transformer-dropout": network.dropout,
        },
        "rnn": {"type": "s2s", "dim-rnn": network.hidden, "layer-normalization": True, "dropout-rnn": network.dropout},
    }
    cooling = round(options.cooldown * schedule.updates)
    return architectures[network.type] | {
        "lr-decay": 0.1 ** (1 / _COOLING_STEPS) if cooling >= _COOLING_STEPS else 0,
        "lr-decay-strategy": "batches",
        "lr-decay-start": [schedule.updates - cooling],
        "lr-decay-freq": max(1, cooling // _COOLING_STEPS),
        "enc-depth": network.layers,
        "dec-depth": network.layers,
        "dim-emb": network.width,
        "tied-embeddings-all": True,
        "after": f"{options.epochs}e,{options.updates}u",
        "mini-batch-words": schedule.batch_source_tokens,
        "mini-batch": 1000,  # Times `maxi-batch`, the sentences that are sorted by length at once.
        "maxi-batch": 100,
        "sync-sgd": True,
        "learn-rate": options.learning_rate,
        "lr-warmup": schedule.warmup,
        "lr-decay-inv-sqrt": [round(schedule.warmup * options.plateau)],
        "optimizer-params": [0.9, 0.98, 1e-9, options.weight_decay],
        "clip-norm": 0,
        "cost-type": "ce-mean-words",
        "label-smoothing": options.label_smoothing,
        "exponential-smoothing": min(0.5, 50 / schedule.updates) if options.averaging else 0,
        "early-stopping": options.patience,
        "valid-freq": schedule.validation,
        "save-freq": schedule.validation,
        "disp-freq": max(1, schedule.validation // 20),
    }
