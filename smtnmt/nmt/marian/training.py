"""Training one network with Marian."""

import math
import re
import shutil
import signal
import subprocess
import zipfile
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from smtnmt.base.errors import TrainingError
from smtnmt.base.programs import supervised
from smtnmt.base.progress import Progress
from smtnmt.nmt.backend import Training
from smtnmt.nmt.marian.checkpoints import BEST, MODEL, Checkpoints
from smtnmt.nmt.marian.conversion import write_vocabulary
from smtnmt.nmt.marian.options import marian_options
from smtnmt.nmt.marian.program import failure, start
from smtnmt.nmt.runtime import Runtime

_UPDATE = re.compile(r"Ep\. (\S+) : Up\. (\d+) : Sen\. .*? : Cost (\S+) .*?([\d.]+) words/s")
_VALIDATION = re.compile(r"\[valid\] Ep\. \S+ : Up\. (\d+) : ce-mean-words : (\S+)")
_LEAST_TOKENS_FOR_A_THREAD = 150
_LARGEST_SHUFFLED_IN_MEMORY = 1 << 30


def train(
    training: Training, out: Path, runtime: Runtime, checkpoints: Path, tmp: Path, progress: Progress
) -> list[tuple[int, float]]:
    """Writes the network with the lowest validation loss into the folder `out`. Returns the loss by update."""
    schedule, saved = training.schedule, Checkpoints(checkpoints)
    threads = max(1, min(runtime.threads, schedule.batch_tokens // _LEAST_TOKENS_FOR_A_THREAD))
    options = marian_options(training.network, training.options, schedule)
    options |= {"fp16": True, "workspace": 4000} if runtime.gpus else {"workspace": 256}
    options |= {
        "seed": training.seed % (1 << 31) + 1,  # Marian takes 0 to mean a random one.
        "shuffle-in-ram": training.corpus[1].stat().st_size < _LARGEST_SHUFFLED_IN_MEMORY,
        **{name: value if isinstance(value, str) else [*value] for name, value in training.options.marian.items()},
        "model": str(saved.live / MODEL),
        "train-sets": list(map(str, training.corpus)),
        "valid-sets": list(map(str, training.validation)),
        "vocabs": [str(write_vocabulary(training.vocabulary, tmp / "vocabulary.yml"))] * 2,
        "right-left": training.right_to_left,
        "valid-metrics": ["ce-mean-words"],
        "valid-log": str(checkpoints / "validations"),
        "keep-best": True,
        "overwrite": True,
        "tempdir": str(tmp),
    }
    log: deque[str] = deque(maxlen=300)
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with supervised(start(replace(runtime, threads=threads), "train", options, tmp, **streams)) as marian:
        for update, note in _follow(marian, log):
            saved.keep()
            progress(min(1, update / schedule.updates), note)
    # Marian now and then crashes while it frees its memory, when its work is done.
    finished = any(line.endswith("] Training finished\n") for line in log) and zipfile.is_zipfile(saved.live / BEST)
    if marian.returncode and not (finished and -marian.returncode in (signal.SIGABRT, signal.SIGSEGV)):
        raise failure(marian.returncode, "".join(log), "training.batch_tokens, or `workspace` in training.marian")
    losses = {
        int(update): _finite(loss) for update, loss in _VALIDATION.findall((checkpoints / "validations").read_text())
    }
    shutil.copyfile(saved.live / BEST, out / MODEL)
    return sorted(losses.items())


def _finite(loss: str) -> float:
    if not math.isfinite(value := float(loss)):
        raise TrainingError(
            f"The loss became {loss}, so the training has diverged. Lower training.learning_rate or raise "
            "training.warmup; on a GPU, also try `training.marian: {fp16: false}`."
        )
    return value


def _follow(marian: subprocess.Popen[str], log: deque[str]) -> Iterator[tuple[int, str]]:
    """The number of the update, and a note, whenever Marian reports."""
    assert marian.stdout
    validation = ""
    for line in marian.stdout:
        if "[config]" not in line:
            log.append(line)
        if found := _VALIDATION.search(line):
            validation = f", validation {_finite(found[2]):.3f}"
        elif found := _UPDATE.search(line):
            epoch, update, loss, speed = found.groups()
            yield int(update), f"epoch {epoch}, loss {_finite(loss):.3f}{validation}, {float(speed):,.0f} words/s"
