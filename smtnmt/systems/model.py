"""A trained system, loaded: raw text in, raw text out."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TypeVar

from smtnmt.base.machine import Resources
from smtnmt.smt.decoder import Decoder, trained_model
from smtnmt.systems.manifest import LANGUAGE_MODEL, PHRASE_TABLE, SOURCE_PIPELINE, TARGET_PIPELINE, read_manifest
from smtnmt.text.hypothesis import Hypothesis, best_joined, distinct
from smtnmt.text.pieces import split_line
from smtnmt.text.pipeline import Pipeline
from smtnmt.text.quotes import match_quotes

_LONGEST_PIECE = 200  # Tokens.
_LINES_AT_ONCE = 10_000
_Result = TypeVar("_Result")


class Model:
    def __init__(self, folder: Path, threads: int) -> None:
        self.folder = folder
        self.manifest = read_manifest(folder)
        self._source = Pipeline.load(folder / SOURCE_PIPELINE)
        self._target = Pipeline.load(folder / TARGET_PIPELINE)
        untuned = trained_model(folder / PHRASE_TABLE, folder / LANGUAGE_MODEL, self.manifest.recipe.search)
        self.decoder = Decoder(replace(untuned, origin=folder, features=self.manifest.features), threads)

    def translate(self, lines: Iterable[str]) -> list[str]:
        """One translation for each string. A line break inside a string counts as a space."""
        return [
            translation
            for batch in _batches(lines, _LINES_AT_ONCE)
            for translation in through_pipelines(batch, self._source, self.decoder.translate, self._target)
        ]

    def nbest(self, lines: Iterable[str], size: int = 1) -> list[list[Hypothesis]]:
        """For each string, up to `size` different translations, best first, with their scores, phrases and links."""
        if size < 1:
            raise ValueError(f"size must be at least 1, not {size}.")
        lists = []
        for batch in _batches(lines, max(1, _LINES_AT_ONCE // size)):
            # Different tokens may give one text, so a few more are asked for.
            spare = size + size // 2
            for line, pieces in zip(
                batch, _by_pieces(batch, self._source, partial(self.decoder.hypotheses, size=spare)), strict=True
            ):
                found = best_joined(pieces, spare)
                texts = _restore([each.text for each in found], [line] * len(found), self._target)
                finished = distinct(replace(each, text=text) for each, text in zip(found, texts, strict=True))
                lists.append([each.in_words() for each in finished[:size]])
        return lists


def _batches(lines: Iterable[str], size: int) -> Iterator[list[str]]:
    if isinstance(lines, str):
        raise TypeError("A model takes a list of lines. Write [text].")
    rest = iter(lines)
    return iter(lambda: list(islice(rest, size)), [])


def _by_pieces(lines: list[str], source: Pipeline, decode: Callable[[list[str]], list[_Result]]) -> list[list[_Result]]:
    pieces = [split_line(line, _LONGEST_PIECE) for line in source.forward(lines)]
    decoded = iter(decode([piece for line in pieces for piece in line]))
    return [list(islice(decoded, len(line))) for line in pieces]


def _restore(decoded: list[str], lines: list[str], target: Pipeline) -> list[str]:
    return [match_quotes(*pair, target.language) for pair in zip(target.backward(decoded, lines), lines, strict=True)]


def through_pipelines(
    lines: list[str], source: Pipeline, decode: Callable[[list[str]], list[str]], target: Pipeline
) -> list[str]:
    """Translates raw lines with a decoder of tokens, which gets them a sentence at a time."""
    return _restore([" ".join(pieces) for pieces in _by_pieces(lines, source, decode)], lines, target)


def load(folder: str | PathLike[str], threads: int | None = None) -> Model:
    """Opens a model folder that `run` wrote. Translation uses all cores, unless `threads` says otherwise."""
    return Model(Path(folder), Resources.resolve(threads).threads)
