"""Training one network with Marian."""

import math
import re
import shutil
import signal
import subprocess
import zipfile
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from smtnmt.base.errors import TrainingError
from smtnmt.base.files import read_lines
from smtnmt.base.programs import exit_on_signal
from smtnmt.base.progress import Progress
from smtnmt.nmt.checkpoints import BEST, MODEL, Checkpoints
from smtnmt.nmt.marian import Runtime, failure
from smtnmt.nmt.options import NetworkOptions, TrainingOptions
from smtnmt.nmt.schedule import Schedule, marian_options
from smtnmt.nmt.vocabulary import Vocabulary

_UPDATE = re.compile(r"Ep\. (\S+) : Up\. (\d+) : Sen\. .*? : Cost (\S+) .*?([\d.]+) words/s")
_VALIDATION = re.compile(r"\[valid\] Ep\. \S+ : Up\. (\d+) : ce-mean-words : (\S+)")
_LEAST_TOKENS_FOR_A_THREAD = 150
_LARGEST_SHUFFLED_IN_MEMORY = 1 << 30

type Pair = tuple[Path, Path]


def encode_corpora(vocabulary: Vocabulary, corpora: Sequence[Pair], out: Pair) -> tuple[int, int]:
    """Writes the pairs that have both sides as Marian reads them. Returns each side's tokens, with sentence ends."""
    source_tokens = target_tokens = 0
    with out[0].open("w") as sources, out[1].open("w") as targets:
        for corpus in corpora:
            for source, target in zip(*map(read_lines, corpus), strict=True):
                if source and target:
                    encoded = vocabulary.encode(source)
                    names = vocabulary.encode_target(target, encoded)
                    sources.write(" ".join(encoded.names) + "\n")
                    targets.write(" ".join(names) + "\n")
                    source_tokens += len(encoded.names) + 1
                    target_tokens += len(names) + 1
    if not target_tokens:
        raise TrainingError("The training or tuning set has no pair with text on both sides. Give it some sentences.")
    return source_tokens, target_tokens


@dataclass(frozen=True)
class Training:
    """The texts are encoded."""

    corpus: Pair
    schedule: Schedule
    validation: Pair
    vocabulary: Path  # In Marian's form.
    network: NetworkOptions
    options: TrainingOptions
    right_to_left: bool
    seed: int

    def run(
        self, model: Path, runtime: Runtime, checkpoints: Path, tmp: Path, progress: Progress
    ) -> list[tuple[int, float]]:
        """Writes the network with the lowest validation loss. Returns the loss by update."""
        schedule, saved = self.schedule, Checkpoints(checkpoints)
        threads = max(1, min(runtime.threads, schedule.batch_tokens // _LEAST_TOKENS_FOR_A_THREAD))
        options = marian_options(self.network, self.options, schedule)
        options |= {"fp16": True, "workspace": 4000} if runtime.gpus else {"workspace": 256}
        options |= {
            "seed": self.seed % (1 << 31) + 1,  # Marian takes 0 to mean a random one.
            "shuffle-in-ram": self.corpus[1].stat().st_size < _LARGEST_SHUFFLED_IN_MEMORY,
            **{name: value if isinstance(value, str) else [*value] for name, value in self.options.marian.items()},
            "model": str(saved.live / MODEL),
            "train-sets": list(map(str, self.corpus)),
            "valid-sets": list(map(str, self.validation)),
            "vocabs": [str(self.vocabulary)] * 2,
            "right-left": self.right_to_left,
            "valid-metrics": ["ce-mean-words"],
            "valid-log": str(checkpoints / "validations"),
            "keep-best": True,
            "overwrite": True,
            "tempdir": str(tmp),
        }
        log: deque[str] = deque(maxlen=300)
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with _supervised(replace(runtime, threads=threads).start("train", options, tmp, **streams)) as marian:
            for update, note in _follow(marian, log):
                saved.keep()
                progress(min(1, update / schedule.updates), note)
        # Marian now and then crashes while it frees its memory, when its work is done.
        finished = any(line.endswith("] Training finished\n") for line in log) and zipfile.is_zipfile(saved.live / BEST)
        if marian.returncode and not (finished and -marian.returncode in (signal.SIGABRT, signal.SIGSEGV)):
            raise failure(marian.returncode, "".join(log), "training.batch_tokens, or `workspace` in training.marian")
        losses = {
            int(update): _finite(loss)
            for update, loss in _VALIDATION.findall((checkpoints / "validations").read_text())
        }
        shutil.copyfile(saved.live / BEST, model)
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


@contextmanager
def _supervised(marian: subprocess.Popen[str]) -> Iterator[subprocess.Popen[str]]:
    """When this process is told to end, Marian first saves. After any other fault it is killed."""
    previous = signal.signal(signal.SIGTERM, exit_on_signal)
    try:
        with marian:
            try:
                yield marian
            except SystemExit, KeyboardInterrupt:
                marian.terminate()
                marian.communicate()
                raise
            except BaseException:
                marian.kill()
                raise
    finally:
        signal.signal(signal.SIGTERM, previous)
