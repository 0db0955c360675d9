"""A trained system, loaded: raw text in, raw text out."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path

from smtnmt.base.machine import Resources
from smtnmt.smt.decoder import Decoder, trained_model
from smtnmt.systems.manifest import LANGUAGE_MODEL, PHRASE_TABLE, SOURCE_PIPELINE, TARGET_PIPELINE, read_manifest
from smtnmt.text.pieces import split_line
from smtnmt.text.pipeline import Pipeline
from smtnmt.text.quotes import match_quotes

_LONGEST_PIECE = 200  # Tokens.
_LINES_AT_ONCE = 10_000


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
        if isinstance(lines, str):
            raise TypeError("translate takes a list of lines. Write model.translate([text]).")
        rest, translations = iter(lines), []
        while batch := list(islice(rest, _LINES_AT_ONCE)):
            translations += through_pipelines(batch, self._source, self.decoder.translate, self._target)
        return translations


def through_pipelines(
    lines: list[str], source: Pipeline, decode: Callable[[list[str]], list[str]], target: Pipeline
) -> list[str]:
    """Translates raw lines with a decoder of tokens, which gets them a sentence at a time."""
    pieces = [split_line(line, _LONGEST_PIECE) for line in source.forward(lines)]
    decoded = iter(decode([piece for line in pieces for piece in line]))
    translations = target.backward([" ".join(islice(decoded, len(line))) for line in pieces], lines)
    return [match_quotes(*pair, target.language) for pair in zip(translations, lines, strict=True)]


def load(folder: str | PathLike[str], threads: int | None = None) -> Model:
    """Opens a model folder that `run` wrote. Translation uses all cores, unless `threads` says otherwise."""
    return Model(Path(folder), Resources.resolve(threads).threads)
