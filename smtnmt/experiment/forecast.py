"""What to tell the user about neural trainings before they start."""

from collections.abc import Iterable

from smtnmt.engine import Step
from smtnmt.nmt.backend import find_trainer
from smtnmt.nmt.schedule import cpu_seconds
from smtnmt.steps.nmt import TrainNetwork

_WORTH_SAYING = 1800  # Seconds.
_SUBWORDS_IN_A_WORD = 1.5
_ASSUMED_WORDS = 1_000_000


def _duration(seconds: float) -> str:
    units = ("years", 365 * 86_400), ("days", 86_400), ("hours", 3600), ("minutes", 60)
    name, length = next((unit for unit in units if seconds >= 2 * unit[1]), units[-1])
    return f"{seconds / length:,.0f} {name}"


def forecast(steps: Iterable[Step], words: int | None, threads: int, size: str) -> list[str]:
    """A note on how long the trainings take without a GPU, if that is long. `words` are the target side's."""
    trainings = {step.lineage: step for step in steps if isinstance(step, TrainNetwork)}.values()
    if not trainings:
        return []
    tokens = int((words or _ASSUMED_WORDS) * _SUBWORDS_IN_A_WORD)
    seconds = sum(
        cpu_seconds(step.network, step.options, tokens, find_trainer(step.trainer).CPU_RATES[step.network.type])
        / threads
        for step in trainings
    )
    if seconds < _WORTH_SAYING and size != "paper":
        return []
    data = "" if words else f" for a corpus of {_ASSUMED_WORDS:,} words"
    return [
        f"There is no GPU. At size {size}, training {len(trainings)} network{'s' * (len(trainings) > 1)} on {threads} "
        f"cores takes about {_duration(seconds)}{data}, less if cached or stopped early. A smaller --size, or --only, "
        "takes less. A run that you stop goes on later from its checkpoints."
    ]
