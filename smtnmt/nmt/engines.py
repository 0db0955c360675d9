"""What runs networks: CTranslate2 in this process, or Marian beside it. Both take and give a vocabulary's names."""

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
from typing import Any

from smtnmt.base.errors import ModelError, ToolError
from smtnmt.base.extras import require
from smtnmt.base.files import read_lines, write_lines
from smtnmt.nmt.conversion import POSITIONS, read_config
from smtnmt.nmt.marian import Runtime, failure
from smtnmt.nmt.options import is_prenorm
from smtnmt.nmt.vocabulary import UNKNOWN, Vocabulary

type Names = Sequence[str]
type Found = list[tuple[Names, float]]
"""Outputs in natural order, with their log-probabilities."""

_LENGTH_FACTOR = 3  # An output that is so many times as long as its source has run away.


class Fast:
    """One transformer in CTranslate2."""

    def __init__(
        self, folder: Path, right_to_left: bool, precision: str, runtime: Runtime, patience: float = 1
    ) -> None:
        require("ctranslate2", "A neural model")
        import ctranslate2

        self._step = -1 if right_to_left else 1  # Marian reverses both sides.
        self._patience = patience
        self._batch_tokens = 8192 if runtime.gpus else 512
        try:
            self._translator = ctranslate2.Translator(
                str(folder),
                "cuda" if runtime.gpus else "cpu",
                device_index=list(runtime.gpus) or 0,
                compute_type=precision,
                inter_threads=1 if runtime.gpus else runtime.threads,
                intra_threads=1,
            )
        except (RuntimeError, ValueError) as cause:
            raise ModelError(f"{folder} cannot be loaded: {cause}.") from None

    def search(self, sources: Sequence[Names], beam: int, length_power: float) -> list[Found]:
        # Forbidding the unknown token renormalises all scores, so it is done only where that token turns up.
        found = self._search(sources, beam, length_power, forbid_unknown=False)
        lines = [line for line, each in enumerate(found) if any(UNKNOWN in names for names, _ in each)]
        again = self._search([sources[line] for line in lines], beam, length_power, forbid_unknown=True)
        outputs = [(line, names) for line, each in zip(lines, again, strict=True) for names, _ in each]
        scores = self.score([sources[line] for line, _ in outputs], [names for _, names in outputs])
        for line in lines:
            found[line] = []
        for (line, names), score in zip(outputs, scores, strict=True):
            found[line].append((names, score))
        return found

    def _search(self, sources: Sequence[Names], beam: int, length_power: float, forbid_unknown: bool) -> list[Found]:
        order = sorted(range(len(sources)), key=lambda line: -len(sources[line]))
        pending: list[Any] = []
        while len(pending) < len(order):
            longest = len(sources[order[len(pending)]])
            lines = order[len(pending) : len(pending) + max(1, self._batch_tokens // (longest + 1))]
            pending += self._translator.translate_batch(
                [sources[line][:: self._step] for line in lines],
                asynchronous=True,
                beam_size=beam,
                patience=self._patience,
                num_hypotheses=beam,
                length_penalty=length_power,
                return_scores=True,
                return_end_token=True,
                disable_unk=forbid_unknown,
                max_input_length=0,
                min_decoding_length=0,  # Forbidding an empty output would renormalise the scores too.
                max_decoding_length=min(POSITIONS - 1, _LENGTH_FACTOR * longest + 10),
            )
        found: list[Found] = [[] for _ in sources]
        for line, result in zip(order, (each.result() for each in pending), strict=True):
            for names, score in zip(result.hypotheses, result.scores, strict=True):
                words = [name for name in names if name != "</s>"]
                found[line].append((words[:: self._step], score * len(names) ** length_power))
        return found

    def score(self, sources: Sequence[Names], targets: Sequence[Names]) -> list[float]:
        sides = ([names[:: self._step] for names in side] for side in (sources, targets))
        results = self._translator.score_batch(
            *sides, max_batch_size=2 * self._batch_tokens, batch_type="tokens", max_input_length=0
        )
        return [sum(result.log_probs) for result in results]


class Marian:
    """Any networks of Marian's. Several decode as an ensemble, with the mean of their log-probabilities."""

    def __init__(self, models: Sequence[Path], vocabulary: Vocabulary, runtime: Runtime) -> None:
        runtime.program()  # A Marian that cannot be had is an error at loading, and not at the first line.
        self._models = [model.absolute() for model in models]
        self._prenorm = [model for model in models if is_prenorm(read_config(model))]
        self._runtime = runtime
        self._folder = Path(tempfile.mkdtemp(prefix="smtnmt-marian-"))
        _clean_up_after(self, partial(shutil.rmtree, self._folder, ignore_errors=True))
        self._common = {"vocabs": [str(vocabulary.write_for_marian(self._folder / "vocabulary.yml"))] * 2}
        self._lock = threading.Lock()
        self._decoder: _Decoder | None = None

    def search(self, sources: Sequence[Names], beam: int, length_power: float) -> list[Found]:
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
            with self._runtime.start("score", options, self._folder, **streams) as marian:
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
        fixed |= {"max-length-factor": _LENGTH_FACTOR, "quiet-translation": True}
        with self._log.open("wb") as log:
            streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": log}
            self._marian = runtime.start("decode", options | fixed, folder, **streams)
        _clean_up_after(self, partial(_end, self._marian))

    def decode(self, lines: list[str]) -> list[Found]:
        assert self._marian.stdout
        # Marian waits for a full batch. Empty lines fill it, and the answer to the first shows that ours are complete.
        padded = lines + [""] * (self._batch - len(lines) % self._batch)
        first, self._sent = self._sent, self._sent + len(padded)
        writer = threading.Thread(target=_send, args=(self._marian, padded), daemon=True)
        writer.start()
        found: list[Found] = [[] for _ in lines]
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
    """When `owner` or this process ends, and not when a forked child does."""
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
