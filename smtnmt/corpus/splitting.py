"""Dividing a dev set, and holding out the dev and test sets that a user lacks.

Random choices are hashes of the seed, so that they are the same on every Python version.
"""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple

from smtnmt.base.errors import CorpusError
from smtnmt.corpus.parallel import FilePair, count_lines, read_pairs, write_rows
from smtnmt.formats.protocol import Row
from smtnmt.text.normalise import normalise

MAX_DEV, MAX_TEST = 3000, 1000
_MIN_DEV, _MIN_TEST = 3, 1
_MIN_CORPUS = 10
_MAX_CHARACTERS = 2000
_SMALL_CORPUS = 1000  # Rows.
_GREATEST_SHARE = 5  # One in so many.


class _Candidate(NamedTuple):
    is_fragment: bool
    lot: bytes
    row: Row


def split_dev(dev: FilePair, tune: FilePair, devtest: FilePair, seed: int) -> tuple[int, int]:
    """Writes a random two thirds to `tune` and the rest to `devtest`, in their order. Returns both sizes."""
    count = count_lines(dev[0])
    blind = set(sorted(range(count), key=lambda index: _lot(seed, index))[: count // 3])
    return (
        write_rows(tune, (pair for i, pair in enumerate(read_pairs(*dev)) if i not in blind)),
        write_rows(devtest, (pair for i, pair in enumerate(read_pairs(*dev)) if i in blind)),
    )


def subset(sides: Sequence[Path], outs: Sequence[Path], percent: int, seed: int) -> None:
    """Writes a random share of the rows, in their order. With one seed, a larger share holds every smaller one."""
    count = count_lines(sides[0])
    chosen = set(sorted(range(count), key=lambda index: _lot(seed, f"row {index}"))[: -(-count * percent // 100)])
    write_rows(outs, (row for index, row in enumerate(read_pairs(*sides)) if index in chosen))


def hold_out(
    corpora: Sequence[Sequence[Path]],
    dev: Sequence[Path] | None,
    test: Sequence[Path] | None,
    seed: int,
    most_dev: int = MAX_DEV,
    most_test: int = MAX_TEST,
    given: Sequence[Sequence[Path]] = (),
) -> None:
    """Draws distinct rows, full sentences first, for `dev` and `test` (None: not wanted), with a file for each side.

    They share no sentence with the sets that are `given`, or with a corpus that is small beside the others, such as one
    of corrections. No corpus gives more than a fifth of its rows. The corpora stay as they are:
    `smtnmt.corpus.cleaning` takes the drawn sentences out of them.
    """
    advice = "Add more text, or give `dev` and `test` sets in the data file."
    full_size = 10 * (most_dev + most_test)  # Smaller corpora give up the same share: a tenth.
    sizes = [count_lines(sides[0]) for sides in corpora]
    spared = [corpora[at] for at in _small_corpora(sizes)]
    unwanted = (row for sides in (*given, *spared) for row in read_pairs(*sides))
    taken = {side for row in unwanted for side in enumerate(map(_identity, row))}
    pools = [_pool(read_pairs(*sides), seed, full_size) for sides in corpora if sides not in spared]
    candidates = _distinct(chain.from_iterable(pools), taken)[:full_size]
    if len(candidates) < _MIN_CORPUS:
        raise CorpusError(
            f"Holding out dev and test sets takes at least {_MIN_CORPUS} distinct sentence pairs, "
            f"but there are {len(candidates)}. {advice}"
        )
    dev_size = max(_MIN_DEV, most_dev * len(candidates) // full_size) if dev else 0
    test_size = max(_MIN_TEST, most_test * len(candidates) // full_size) if test else 0
    if len(pools) > 1:
        shares = (_distinct(pool, taken)[: max(_MIN_CORPUS, len(pool) // _GREATEST_SHARE)] for pool in pools)
        candidates = _distinct(chain.from_iterable(shares), taken)
    # Drawn again, so that dev and test get the same share of full sentences.
    held = sorted((each.row for each in candidates[: dev_size + test_size]), key=lambda row: _lot(seed, row[1]))
    for files, rows in (dev, held[test_size:]), (test, held[:test_size]):
        if files:
            write_rows(files, rows)


def _small_corpora(sizes: Sequence[int]) -> list[int]:
    """The positions of the smallest corpora, as far as each is small and together they are a minor part of the text."""
    order = sorted(range(len(sizes)), key=sizes.__getitem__)
    totals = accumulate(sizes[at] for at in order)
    return [
        at
        for at, total in zip(order, totals, strict=True)
        if sizes[at] <= _SMALL_CORPUS and total <= sum(sizes) // _GREATEST_SHARE
    ]


def _pool(rows: Iterable[Row], seed: int, most: int) -> list[_Candidate]:
    """At least the `most` best rows with distinct sources, if there are so many."""
    pool: dict[str, _Candidate] = {}
    for row in rows:
        if max(map(len, row)) > _MAX_CHARACTERS:
            continue
        lines = list(map(normalise, row))
        identity = _identity(lines[0])
        if all(lines) and identity not in pool:
            is_fragment = len(set(lines)) < len(lines) or not all(map(_is_sentence, lines))
            pool[identity] = _Candidate(is_fragment, _lot(seed, identity), row)
            if len(pool) == 2 * most:
                pool = dict(sorted(pool.items(), key=lambda item: item[1])[:most])
    return list(pool.values())


def _distinct(candidates: Iterable[_Candidate], taken: set[tuple[int, str]]) -> list[_Candidate]:
    """Those that share no sentence: full sentences first, and otherwise by lot."""
    chosen, seen = [], set(taken)
    for candidate in sorted(candidates):
        if seen.isdisjoint(identities := set(enumerate(map(_identity, candidate.row)))):
            seen |= identities
            chosen.append(candidate)
    return chosen


def _is_sentence(line: str) -> bool:
    start, end = line.lstrip("\"'„“«¿¡–— ")[:1], line.rstrip("\"'“”») ")[-1:]
    return start.isalpha() and not start.islower() and end in ".!?" and 4 <= line.count(" ") + 1 <= 60


def _identity(line: str) -> str:
    """A key that is equal for lines that a model could not tell apart, or that differ only in case."""
    return normalise(line).casefold()


def _lot(seed: int, item: object) -> bytes:
    return blake2b(f"{seed} {item}".encode(), digest_size=8).digest()
