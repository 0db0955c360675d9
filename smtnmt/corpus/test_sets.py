"""A test set's source, references and outputs, read in any format and lined up with each other."""

from collections.abc import Sequence
from pathlib import Path

from smtnmt.base.files import STDIN, read_bytes
from smtnmt.formats.protocol import InputFile
from smtnmt.formats.recognition import scored_format
from smtnmt.formats.segments import Role, Version


def read_versions(given: str, role: Role, encoding: str | None = None, language: str | None = None) -> list[Version]:
    """The texts that a file holds in that role: at least one. `language` chooses among several languages."""
    name = "standard input" if Path(given) == STDIN else given
    pieces = InputFile(name, lambda: read_bytes(Path(given))).read_whole()  # A pipe can be read only once.
    file = InputFile(name, lambda: pieces, encoding)
    return scored_format(file).read_versions(file, role, language)


def line_up_references(files: Sequence[Sequence[Version]]) -> list[Sequence[str | None]]:
    """All references' lines, in the order of the very first. A file's further translators may leave documents out."""
    pattern = files[0][0]
    texts: list[Sequence[str | None]] = []
    for first, *further in files:
        texts.append(first.lined_up(pattern))
        for version in further:
            assert first.keys and version.keys
            lines = dict(zip(version.keys, version.lines, strict=True))
            padded = Version(first.name, [lines.get(key) for key in first.keys], first.keys)  # type: ignore[misc]
            texts.append(padded.lined_up(pattern))
    return texts
