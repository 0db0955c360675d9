"""Decoding and scoring with Marian, in a process beside this one."""

import os
import shutil
import subprocess
import tempfile
import threading
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from smtnmt.base.errors import ModelError, ToolError
from smtnmt.base.files import read_lines, write_lines
from smtnmt.nmt.backend import LENGTH_FACTOR, Names, NBest
from smtnmt.nmt.marian.conversion import read_config, write_vocabulary
from smtnmt.nmt.marian.program import failure, program, start
from smtnmt.nmt.options import is_prenorm
from smtnmt.nmt.runtime import Runtime
from smtnmt.nmt.vocabulary import Vocabulary


class MarianBackend:
    """A `Backend` for Marian's networks. An ensemble decodes with the mean of their log-probabilities."""

    def __init__(self, models: Sequence[Path], vocabulary: Vocabulary, runtime: Runtime) -> None:
        program(runtime)  # A Marian that cannot be had is an error at loading, and not at the first line.
        self._models = [model.absolute() for model in models]
        self._prenorm = [model for model in models if is_prenorm(read_config(model))]
        self._runtime = runtime
        self._folder = Path(tempfile.mkdtemp(prefix="smtnmt-marian-"))
        _clean_up_after(self, partial(shutil.rmtree, self._folder, ignore_errors=True))
        self._common = {"vocabs": [str(write_vocabulary(vocabulary, self._folder / "vocabulary.yml"))] * 2}
        self._lock = threading.Lock()
        self._decoder: _Decoder | None = None

    def search(self, sources: Sequence[Names], beam: int, length_power: float) -> list[NBest]:
        if self._prenorm:
            raise ModelError(f"{self._prenorm[0]} is a pre-norm model, which Marian decodes wrongly. Train it without.")
        options = self._common | {
            "models": list(map(str, self._models)),
            "weights": [1 / len(self._models)] * len(self._models),
            "beam-size": beam,
            "normalize": length_power,
        }
        with self._lock:
            decoder, self._decoder = self._decoder, None  # An interrupted one is out of step, and is not kept.
            if decoder is None or decoder.options != options:
                decoder = _Decoder(options, self._runtime, self._folder)
            order = sorted(range(len(sources)), key=lambda line: -len(sources[line]))
            found = dict(zip(order, decoder.decode([" ".join(sources[line]) for line in order]), strict=True))
            self._decoder = decoder
        return [found[line] for line in range(len(sources))]

    def score(self, sources: Sequence[Names], targets: Sequence[Names]) -> list[float]:
        [model] = self._models
        with self._lock:
            files = [self._folder / name for name in ("sources", "targets")]
            for file, side in zip(files, (sources, targets), strict=True):
                write_lines(file, map(" ".join, side))
            options = self._common | {"model": str(model), "train-sets": list(map(str, files)), "workspace": 256}
            streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
            with start(self._runtime, "score", options, self._folder, **streams) as marian:
                scores, log = marian.communicate()
        if marian.returncode:
            raise failure(marian.returncode, log, "neural.beam")
        if len(scores.split()) != len(sources):
            raise ToolError(f"Marian scored {len(scores.split()):,} of {len(sources):,} lines. Check its build.")
        return list(map(float, scores.split()))


class _Decoder:
    """A running `marian decode`. It ends with its input, and so with this object or this process."""

    def __init__(self, options: dict[str, object], runtime: Runtime, folder: Path) -> None:
        self.options = options
        self._batch = 64 if runtime.gpus else 8
        self._log = folder / "log"
        self._sent = 0
        fixed = {
            "n-best": True,
            "mini-batch": self._batch,
            "maxi-batch": 1,
            "maxi-batch-sort": "none",
            "workspace": 256,
        }
        fixed |= {"max-length-factor": LENGTH_FACTOR, "quiet-translation": True}
        with self._log.open("wb") as log:
            streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": log}
            self._marian = start(runtime, "decode", options | fixed, folder, **streams)
        _clean_up_after(self, partial(_end, self._marian))

    def decode(self, lines: list[str]) -> list[NBest]:
        assert self._marian.stdout
        # Marian waits for a full batch. Empty lines fill it, and the answer to the first shows that ours are complete.
        padded = lines + [""] * (self._batch - len(lines) % self._batch)
        first, self._sent = self._sent, self._sent + len(padded)
        writer = threading.Thread(target=_send, args=(self._marian, padded), daemon=True)
        writer.start()
        found: list[NBest] = [[] for _ in lines]
        for line in self._marian.stdout:
            number, text, scores, _ = line.split("|||")
            if int(number) >= first + len(lines):
                writer.join()
                return found
            if int(number) >= first:
                each = list(map(float, scores.split()[1::2]))
                found[int(number) - first].append((text.split(), sum(each) / len(each)))
        raise failure(self._marian.wait(), "\n".join(read_lines(self._log, "latin1")), "neural.beam")


def _clean_up_after(owner: object, clean_up: Callable[[], None]) -> None:
    """Calls `clean_up` when `owner` or this process ends, and not when a forked child does."""
    pid = os.getpid()
    weakref.finalize(owner, lambda: clean_up() if os.getpid() == pid else None)


def _send(marian: subprocess.Popen[str], lines: list[str]) -> None:
    assert marian.stdin
    with suppress(OSError, ValueError):  # The reader finds out why.
        marian.stdin.write("\n".join(lines) + "\n")
        marian.stdin.flush()


def _end(marian: subprocess.Popen[str]) -> None:
    marian.kill()
    with suppress(OSError), marian:
        pass
