"""Translation memories in TMX 1.1 to 1.4, of any size."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import read_bytes
from smtnmt.corpus.formats.xml import Element, closeness, elements

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def read_tmx(path: Path, encoding: str | None, languages: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """A text for each language from each unit; an empty one where the unit lacks that language."""
    seen: set[str] = set()
    complete = False
    for unit in elements(path, read_bytes(path), "tu", encoding):
        variants = {str(variant.get(_LANGUAGE) or variant.get("lang")): variant for variant in unit.iterfind("{*}tuv")}
        seen.update(variants)
        texts = []
        for language in languages:
            # A variety that is the other side's own is no stand-in.
            others = [other for other in languages if other != language]
            usable = [code for code in variants if all(closeness(code, other) < 2 for other in others)]
            best = max(usable, key=lambda code: closeness(code, language), default="")
            segment = variants[best].find("{*}seg") if closeness(best, language) else None
            texts.append("" if segment is None else _text(segment))
        complete = complete or all(texts)
        yield tuple(texts)
        unit.clear()
        while unit.getprevious() is not None:
            del unit.getparent()[0]  # type: ignore[union-attr]
    if not complete:
        raise CorpusError(
            f"{path} has no unit in {' and '.join(languages)}; its languages are: {', '.join(sorted(seen)) or 'none'}. "
            "Use the same codes in the data file."
        )


def _text(element: Element) -> str:
    """Of the inline elements only `hi` holds text. The others hold the original document's markup."""
    inner = (
        (_text(child) if str(child.tag).rpartition("}")[2] == "hi" else "") + (child.tail or "") for child in element
    )
    return (element.text or "") + "".join(inner)
