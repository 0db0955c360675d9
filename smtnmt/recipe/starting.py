"""`smtnmt init`: a first data file and recipe for the user's own corpus."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import yaml

from smtnmt.base.errors import RecipeError
from smtnmt.base.files import write_lines
from smtnmt.recipe.data_file import DataFile
from smtnmt.recipe.loading import validate
from smtnmt.recipe.nodes import Source, parse

DATA, RECIPE = "data.yaml", "recipe.yaml"

_CODE_AT_END = re.compile(
    r"(?:^|\.)([a-z]{2,3}(?:[-_][A-Z]\w{1,3})?)(?:\.(?:txt|sgm|xml|po|mo))?(?:\.(?:gz|bz2|xz|zst))?$"
)
_NO_LANGUAGES = {"txt", "tsv", "csv", "tmx", "sgm", "xml", "po", "mo", "gz", "xz", "zst", "zip", "tgz", "tar"}
_NO_LANGUAGES |= {"src", "tgt", "trg", "ref", "tok", "raw"}


def _language_of(file: Path | None, option: str) -> str:
    found = _CODE_AT_END.search(file.name) if file else None
    if not found or found[1] in _NO_LANGUAGES:
        raise RecipeError(f"The files' names do not show the languages. Give {option}, as in --source cs --target pl.")
    return found[1]


def _flow(value: object) -> str:
    return yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, width=1 << 20).strip()[1:-1]


def start_project(
    folder: Path,
    corpus: Sequence[Path],
    languages: tuple[str | None, str | None],
    dev: Sequence[Path],
    test: Sequence[Path],
    mono: Path | None,
) -> None:
    """Each set is two files, or one that holds both languages. Without a corpus, the data file shows where it goes."""
    sides = corpus if len(corpus) == 2 else (None, None)
    source, target = (
        given or _language_of(file, option)
        for given, file, option in zip(languages, sides, ("--source", "--target"), strict=True)
    )
    for name in DATA, RECIPE:
        if os.path.lexists(folder / name):
            raise RecipeError(f"{folder / name} exists. Move it, or choose another folder with --out.")

    def entry(files: Sequence[Path], example: str) -> str:
        paths = [os.path.relpath(file.absolute(), folder.resolve()) for file in files]
        paths = paths or [f"{example}.{source}", f"{example}.{target}"]
        return _flow(dict(zip(("source", "target"), paths, strict=True)) if paths[1:] else paths[0])

    data = [
        "# Paths count from this file. Dev and test sets that are not given are held out from the training text.",
        f"source: {_flow(source)}",
        f"target: {_flow(target)}",
        f"train: {{main: {entry(corpus, 'corpus')}}}",
        f"mono: {{extra: {entry([mono], '')}}}" if mono else f"# mono: {{extra: more.{target}}}",
        f"{'' if dev else '# '}dev: {entry(dev, 'dev')}",
        f"{'' if test else '# '}test: {{test: {entry(test, 'test')}}}",
    ]
    if corpus:
        validate(parse("\n".join(data), Source("The new data file", folder.resolve(), has_lines=False)), DataFile)
    folder.mkdir(parents=True, exist_ok=True)
    write_lines(folder / DATA, data)
    recipe = ["# The best system, which suits any related pair. Settings that you add here win over its own."]
    write_lines(folder / RECIPE, [*recipe, "extends: cs-pl-best", f"data: {DATA}"])
