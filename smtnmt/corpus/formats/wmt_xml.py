"""The XML of WMT since 2021, in which each document holds its source, references and hypotheses."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from pathlib import Path

from lxml import etree

from smtnmt.base.errors import CorpusError
from smtnmt.corpus.formats.xml import MAX_DOCUMENT_BYTES, Element, best_code, elements, too_large


def parse_wmt_xml(name: Path | str, pieces: Iterator[bytes], encoding: str | None) -> Element:
    def limited() -> Iterator[bytes]:
        size = 0
        for piece in pieces:
            if (size := size + len(piece)) > MAX_DOCUMENT_BYTES:
                raise too_large(name)
            yield piece

    if not (datasets := list(elements(name, limited(), "dataset", encoding))):
        raise CorpusError(f"{name} has no <dataset> element. Check that it is WMT XML, or name its `format`.")
    return datasets[-1]


def _language(version: Element) -> str:
    return version.get("lang") or ""


def _text(segment: Element) -> str:
    return "".join(map(str, segment.itertext())).strip()


def wmt_segments(
    name: str, dataset: Element, language: str, all_languages: Sequence[str]
) -> Iterator[tuple[tuple[str, str], str]]:
    """The source or first reference in `language` of each document that has one, by document and segment id."""
    found = False
    for document in dataset.iter("doc"):
        versions = {_language(version): version for version in reversed([*document.iter("src"), *document.iter("ref")])}
        if best := best_code(versions, language, all_languages):
            found = True
            yield from (((document.get("id", ""), seg.get("id", "")), _text(seg)) for seg in versions[best].iter("seg"))
    if not found:
        known = ", ".join(sorted({_language(version) for version in dataset.iter("src", "ref")})) or "none"
        raise CorpusError(f"{name} has no source or reference in {language}; its languages are: {known}.")


def translate_wmt_xml(
    dataset: Element, translate: Callable[[list[str]], Sequence[str]], language: str, system: str
) -> str:
    """The document with a `hyp` after each `src`, in place of any references and earlier hypotheses."""
    etree.strip_elements(dataset, "ref", "hyp")
    segments: list[Element] = []
    for source in list(dataset.iter("src")):
        hypothesis = deepcopy(source)
        hypothesis.tag = "hyp"
        hypothesis.attrib.clear()
        hypothesis.attrib.update({"system": system, "language": language})
        source.addnext(hypothesis)
        segments += hypothesis.iter("seg")
    for segment, translation in zip(segments, translate(list(map(_text, segments))), strict=True):
        del segment[:]
        segment.text = translation
    etree.indent(dataset)
    return etree.tostring(dataset, encoding="utf-8", xml_declaration=True).decode()
