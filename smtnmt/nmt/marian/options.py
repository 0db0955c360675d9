"""Our settings of a network and its training, as options of `marian train`."""

from smtnmt.nmt.options import NetworkOptions, TrainingOptions
from smtnmt.nmt.schedule import Schedule

_COOLING_STEPS = 8


def marian_options(network: NetworkOptions, options: TrainingOptions, schedule: Schedule) -> dict[str, object]:
    """The options of `marian train` for an architecture and a schedule, without any file or device."""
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
