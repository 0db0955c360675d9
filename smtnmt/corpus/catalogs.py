"""The default corpus: people's translations of software messages, joined on their English original."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from smtnmt.base.errors import CorpusError
from smtnmt.corpus.parallel import Pair
from smtnmt.formats.gettext import Mo
from smtnmt.formats.protocol import InputFile
from smtnmt.text.languages import parse_code, same_language

# Compiled catalogs only: some wheels ship no others, and they hold no fuzzy, obsolete or untranslated entries.
_CATALOG = re.compile(r"(?P<folder>.*)/(?P<locale>[^/]+)/LC_MESSAGES/(?P<domain>[^/]+)\.mo")


class JoinedCatalogs(NamedTuple):
    """The corpus that the catalogs of two languages give."""

    pairs: list[Pair]
    monolingual: list[str]  # Target messages with no source partner.


def join_catalogs(wheels: Sequence[Path], source_lang: str, target_lang: str) -> JoinedCatalogs:
    """Distinct pairs and distinct monolingual lines, in a fixed order."""
    sources, targets = _translations(wheels, source_lang), _translations(wheels, target_lang)
    pairs = dict.fromkeys((sources[message], text) for message, text in targets.items() if message in sources)
    if not pairs:
        raise CorpusError(
            f"The default data has no messages translated into both {source_lang!r} and {target_lang!r}. "
            "Give a corpus of your own with --data."
        )
    paired = {text for _, text in pairs}
    return JoinedCatalogs(list(pairs), [text for text in dict.fromkeys(targets.values()) if text not in paired])


def english_bitext(wheels: Sequence[Path], language: str) -> list[Pair]:
    """Each message in `language`, after its English original."""
    if not (translations := _translations(wheels, language)):
        raise CorpusError(f"The default data has no messages in {language!r}. Give bitexts of your own with --data.")
    return [(english, text) for (_, _, english), text in translations.items()]


def _translations(wheels: Sequence[Path], language: str) -> dict[tuple[str, str, str], str]:
    """The messages in `language`, by catalog, context and English original."""
    translations: dict[tuple[str, str, str], str] = {}
    for wheel in wheels:
        with ZipFile(wheel) as archive:
            for catalog, member in _catalogs(archive.namelist(), language).items():
                file = InputFile(f"{wheel}/{member}", partial(iter, [archive.read(member)]))
                translations |= {(catalog, *place): text for place, text in Mo().read_segments(file)}
    return translations


def _catalogs(members: Iterable[str], language: str) -> dict[str, str]:
    """The file of each catalog in `language`. For `pt` that is the locale `pt`, else `pt_PT`, else any `pt_XX`."""
    wanted = parse_code(language)
    found = []
    for match in filter(None, map(_CATALOG.fullmatch, members)):
        locale = parse_code(match["locale"])
        is_variety = locale.variant == wanted.variant and wanted.region in ("", locale.region)
        if is_variety and same_language(match["locale"], language):
            preference = (locale == wanted, locale.region == wanted.language.upper())
            found.append((f"{match['folder']}/{match['domain']}", preference, match[0]))
    return {catalog: member for catalog, _, member in sorted(found)}
