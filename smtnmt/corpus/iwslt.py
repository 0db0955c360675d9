"""The IWSLT'14 archive of TED talks, which holds an archive for each language and English."""

from collections.abc import Iterator
from fnmatch import filter as matching
from pathlib import Path

from smtnmt.base.errors import CorpusError
from smtnmt.corpus.archives import Located, list_members, unpack
from smtnmt.corpus.documents import Reading, RowReader
from smtnmt.formats.protocol import Row

PIVOT = "en"
PARTS = {"train": "*train.tags.*", "dev": "*.TED.dev2010.*", "test": "*.TED.tst201[012].*"}
_CODES = {"pt": "pt-br"}


def read_iwslt(archive: Located, language: str, tmp: Path) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each part's pairs, English first, from whichever direction the archive has."""
    outer = list_members(archive)
    codes = dict.fromkeys([language.lower(), _CODES.get(language, language.lower())])
    wanted = [(code, f"{pair}.tgz") for code in codes for pair in (f"{code}-en", f"en-{code}")]
    found = [(code, name) for code, file in wanted for name in outer if Path(name).name == file]
    if not found:
        raise CorpusError(
            f"{archive.name} has no {language}-en.tgz or en-{language}.tgz. Give WIT3's whole 2014-01.tgz."
        )
    code, name = found[0]
    [inner] = unpack(archive, [name], [], tmp)
    members = [member for member in list_members(inner) if not Path(member).name.startswith(".")]

    def rows(english: list[str]) -> Iterator[Row]:
        for member in english:
            stem, _, ending = member.rpartition(f".{PIVOT}")
            reading = Reading(members=(member, f"{stem}.{code}{ending}"))
            yield from RowReader((PIVOT, code), tmp).read([(inner, reading)])

    for part, pattern in PARTS.items():
        if not (english := sorted(each for each in matching(members, pattern) if each.endswith((".en", ".en.xml")))):
            raise CorpusError(f"{inner.name} has no English file like {pattern}. Download the archive again.")
        yield part, rows(english)
