"""Dividing a dev set, and holding out the dev and test sets that a user lacks.

Random choices are hashes of the seed, so that they are the same on every Python version.
"""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from itertools import chain
from typing import NamedTuple

from smtnmt.base.errors import CorpusError
from smtnmt.corpus.parallel import FilePair, Pair, count_lines, read_pairs, write_pairs
from smtnmt.text.normalise import normalise

MAX_DEV, MAX_TEST = 3000, 1000
_MIN_DEV, _MIN_TEST = 3, 1
_MIN_CORPUS = 10
_FULL_SIZE_CORPUS = 10 * (MAX_DEV + MAX_TEST)  # Smaller corpora give up the same share: a tenth.
_MAX_CHARACTERS = 2000


class _Candidate(NamedTuple):
    is_fragment: bool
    lot: bytes
    pair: Pair


def split_dev(dev: FilePair, tune: FilePair, devtest: FilePair, seed: int) -> tuple[int, int]:
    """Writes a random two thirds to `tune` and the rest to `devtest`, in their order. Returns both sizes."""
    count = count_lines(dev[0])
    blind = set(sorted(range(count), key=lambda index: _lot(seed, index))[: count // 3])
    return (
        write_pairs(*tune, (pair for i, pair in enumerate(read_pairs(*dev)) if i not in blind)),
        write_pairs(*devtest, (pair for i, pair in enumerate(read_pairs(*dev)) if i in blind)),
    )


def hold_out(corpora: Sequence[FilePair], dev: FilePair | None, test: FilePair | None, seed: int) -> None:
    """Draws distinct pairs, full sentences first, for `dev` and `test` (None: not wanted).

    The corpora stay as they are: `smtnmt.corpus.cleaning` takes the drawn sentences out of them.
    """
    advice = "Add more text, or give `dev` and `test` sets in the data file."
    candidates = _best_candidates(chain.from_iterable(read_pairs(*corpus) for corpus in corpora), seed)
    if len(candidates) < _MIN_CORPUS:
        raise CorpusError(
            f"Holding out dev and test sets takes at least {_MIN_CORPUS} distinct sentence pairs, "
            f"but there are {len(candidates)}. {advice}"
        )
    dev_size = max(_MIN_DEV, MAX_DEV * len(candidates) // _FULL_SIZE_CORPUS) if dev else 0
    test_size = max(_MIN_TEST, MAX_TEST * len(candidates) // _FULL_SIZE_CORPUS) if test else 0
    # Drawn again, so that dev and test get the same share of full sentences.
    held = sorted(candidates[: dev_size + test_size], key=lambda pair: _lot(seed, pair[1]))
    for files, pairs in (dev, held[test_size:]), (test, held[:test_size]):
        if files:
            write_pairs(*files, pairs)


def _best_candidates(pairs: Iterable[Pair], seed: int) -> list[Pair]:
    """At most `_FULL_SIZE_CORPUS` pairs that share no sentence: full sentences first, and otherwise by lot."""
    pool: dict[str, _Candidate] = {}
    for pair in pairs:
        if max(map(len, pair)) > _MAX_CHARACTERS:
            continue
        source, target = map(normalise, pair)
        identity = _identity(source)
        if source and target and identity not in pool:
            is_fragment = source == target or not (_is_sentence(source) and _is_sentence(target))
            pool[identity] = _Candidate(is_fragment, _lot(seed, identity), pair)
            if len(pool) == 2 * _FULL_SIZE_CORPUS:
                pool = dict(sorted(pool.items(), key=lambda item: item[1])[:_FULL_SIZE_CORPUS])
    by_target: dict[str, Pair] = {}
    for candidate in sorted(pool.values()):
        by_target.setdefault(_identity(candidate.pair[1]), candidate.pair)
    return list(by_target.values())[:_FULL_SIZE_CORPUS]


def _is_sentence(line: str) -> bool:
    start, end = line.lstrip("\"'„“«¿¡–— ")[:1], line.rstrip("\"'“”») ")[-1:]
    return start.isalpha() and not start.islower() and end in ".!?" and 4 <= line.count(" ") + 1 <= 60


def _identity(line: str) -> str:
    """Equal for lines that a model could not tell apart, or that differ only in case."""
    return normalise(line).casefold()


def _lot(seed: int, item: object) -> bytes:
    return blake2b(f"{seed} {item}".encode(), digest_size=8).digest()
