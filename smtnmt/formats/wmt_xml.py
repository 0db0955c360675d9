"""The XML of WMT since 2021, in which each document holds its source, references and hypotheses."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from pathlib import Path

from lxml import etree

from smtnmt.base.errors import CorpusError
from smtnmt.formats.xml import Element, elements, within_limit
from smtnmt.text.languages import best_code


def parse_wmt_xml(name: Path | str, pieces: Iterator[bytes], encoding: str | None) -> Element:
    if not (datasets := list(elements(name, within_limit(name, pieces), "dataset", encoding))):
        raise CorpusError(f"{name} has no <dataset> element. Check that it is WMT XML, or name its `format`.")
    return datasets[-1]


def _language(version: Element) -> str:
    return version.get("lang") or version.get("language") or ""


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


def chosen_language(name: str, dataset: Element, tag: str, language: str | None) -> str:
    """The code of the `src`, `ref` or `hyp` elements to read. Empty for all of them."""
    codes = sorted({_language(version) for version in dataset.iter(tag)} - {""})
    chosen = best_code(codes, language, [language]) if language else codes[0] if len(codes) == 1 else None
    if codes and not chosen and tag != "src":
        raise CorpusError(f"{name} has <{tag}> elements in {', '.join(codes)}. Choose one of these with --language.")
    return chosen or ""


def authored_segments(name: str, dataset: Element, tag: str, code: str) -> list[tuple[str, tuple[str, str], str]]:
    """Of every `src`, `ref` or `hyp`: its author, the document's and the segment's id, and the text."""
    segments = [
        (version.get("system") or version.get("translator") or "", (doc.get("id", ""), seg.get("id", "")), _text(seg))
        for doc in dataset.iter("doc")
        for version in doc.iter(tag)
        if not code or _language(version) in (code, "")
        for seg in version.iter("seg")
    ]
    if not segments:
        raise CorpusError(f"{name} has no <{tag}> element with segments. Check that it is the right file.")
    return segments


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
