"""Translation memories in TMX 1.1 to 1.4, of any size."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import read_bytes
from smtnmt.corpus.formats.xml import Element, best_code, elements

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def read_tmx(
    path: Path, encoding: str | None, languages: Sequence[str], all_languages: Sequence[str]
) -> Iterator[tuple[str, ...]]:
    """A text for each language from each unit; an empty one where the unit lacks that language."""
    seen: set[str] = set()
    complete = False
    for unit in elements(path, read_bytes(path), "tu", encoding):
        variants = {str(variant.get(_LANGUAGE) or variant.get("lang")): variant for variant in unit.iterfind("{*}tuv")}
        seen.update(variants)
        texts = []
        for language in languages:
            best = best_code(variants, language, all_languages)
            segment = variants[best].find("{*}seg") if best else None
            texts.append("" if segment is None else _text(segment))
        complete = complete or all(texts)
        yield tuple(texts)
        unit.clear()
        while unit.getprevious() is not None:
            del unit.getparent()[0]  # type: ignore[union-attr]
    if not complete:
        raise CorpusError(
            f"{path} has no unit in {' and '.join(languages)}; its languages are: {', '.join(sorted(seen)) or 'none'}. "
            "Use those codes for the source and the target."
        )


def _text(element: Element) -> str:
    """Of the inline elements only `hi` holds text. The others hold the original document's markup."""
    inner = (
        (_text(child) if str(child.tag).rpartition("}")[2] == "hi" else "") + (child.tail or "") for child in element
    )
    return (element.text or "") + "".join(inner)
