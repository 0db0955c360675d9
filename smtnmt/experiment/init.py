"""`smtnmt init`: a first data file and recipe for the user's own corpus."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import yaml

from smtnmt.base.errors import RecipeError
from smtnmt.base.files import write_lines
from smtnmt.base.machine import Resources
from smtnmt.corpus.archives import Located, is_archive, is_text_in
from smtnmt.engine import Store
from smtnmt.engine.step import in_order
from smtnmt.experiment.graph.sources import given_data
from smtnmt.experiment.job import check_files
from smtnmt.formats.registry import AFTER_LANGUAGE, COMPRESSION_ENDINGS, FORMATS
from smtnmt.recipe.data_file import DataFile
from smtnmt.recipe.loading import validate
from smtnmt.recipe.names import DATA, RECIPE
from smtnmt.recipe.yaml_tree import Source, parse
from smtnmt.text.languages import parse_code

_CODE_AT_END = re.compile(r"(?:^|\.)([a-z]{2,3}(?:[-_][A-Z]\w{1,3}){0,2})" + AFTER_LANGUAGE)
_NO_LANGUAGES = {"txt", "csv", "zip", "src", "tgt", "trg", "ref", "tok", "raw", *COMPRESSION_ENDINGS}
_NO_LANGUAGES |= {ending for form in FORMATS for ending in form.endings + form.weak_endings}


def _ending(file: Path | None) -> str | None:
    """The language that a file's name shows."""
    found = _CODE_AT_END.search(file.name) if file else None
    if not (file and found) or found[1] in _NO_LANGUAGES:
        return None
    return found[1] if not is_archive(file.name) or is_text_in(Located(file, file.name), found[1]) else None


def _flow(value: object) -> str:
    """The value as YAML on one line."""
    return yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, width=1 << 20).strip()[1:-1]


def start_project(
    folder: Path,
    corpus: Sequence[Path],
    languages: tuple[str | None, str | None],
    dev: Sequence[Path],
    test: Sequence[Path],
    mono: Sequence[Path],
    encoding: str | None,
) -> None:
    """Writes a data file and a recipe into `folder`.

    Each set is two files, or one that holds both languages. Without a corpus, the data file shows where it goes.
    """
    sides = corpus if len(corpus) == 2 else (None, None)
    source, target = (given or _ending(file) for given, file in zip(languages, sides, strict=True))
    if not (source and target):
        raise RecipeError("The files' names do not show the languages. Give them, as in --source cs --target pl.")
    for files in corpus, dev, test:
        if [parse_code(_ending(file) or "") for file in files] == [parse_code(target), parse_code(source)]:
            raise RecipeError(f"{files[0]} and {files[1]} seem swapped. Give the {source} file first.")
    for name in DATA, RECIPE:
        if os.path.lexists(folder / name):
            raise RecipeError(f"{folder / name} exists. Move it, or choose another folder with --out.")

    def entry(files: Sequence[Path], example: str) -> str:
        paths = [os.path.relpath(file.absolute(), folder.resolve()) for file in files]
        paths = paths or [f"{example}.{source}", f"{example}.{target}"]
        return _flow(dict(zip(("source", "target"), paths, strict=True)) if paths[1:] else paths[0])

    texts = ", ".join(f"extra{number or ''}: {entry([file], '')}" for number, file in enumerate(mono))
    data = [
        "# Paths count from this file. Dev and test sets that are not given are held out from the training text.",
        f"source: {_flow(source)}",
        f"target: {_flow(target)}",
        *([f"encoding: {_flow(encoding)}"] if encoding else []),
        f"train: {{main: {entry(corpus, 'corpus')}}}",
        f"mono: {{{texts}}}" if mono else f"# mono: {{extra: more.{target}}}",
        f"{'' if dev else '# '}dev: {entry(dev, 'dev')}",
        f"{'' if test else '# '}test: {{test: {entry(test, 'test')}}}",
    ]
    if corpus:
        written = parse("\n".join(data), Source("The new data file", folder.resolve(), has_lines=False))
        check_files(in_order(given_data(validate(written, DataFile)).skipped.values()), Store(), Resources.resolve())
    folder.mkdir(parents=True, exist_ok=True)
    write_lines(folder / DATA, data)
    recipe = ["# The best system, which suits any related pair. Settings that you add here win over its own."]
    write_lines(folder / RECIPE, [*recipe, "extends: cs-pl-best", f"data: {DATA}"])
