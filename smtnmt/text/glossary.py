"""Terms whose translations are given, as the tokens that a model's pipelines make of them."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from smtnmt.text.bpe import CONTINUES
from smtnmt.text.pipeline import Pipeline
from smtnmt.text.truecase import RUNS_ON

_BAR = "|"  # The tokeniser escapes it, so no other token has one.
_BEFORE, _AFTER = "0x", "aa"


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]


def _titled(text: str) -> str:
    return " ".join(map(_capitalised, text.split()))


# How a source may recase a term, and how its translation then follows.
_CASES: tuple[tuple[Callable[[str], str], Callable[[str], str]], ...] = (
    (_capitalised, _capitalised),
    (_titled, _capitalised),
    (str.upper, str.upper),
)


def _inside_sentence(pipeline: Pipeline, texts: list[str]) -> list[str]:
    """The texts' tokens as they are between other words, where the truecaser keeps their case and last dot."""
    tail = pipeline.forward([f"{_BEFORE} {_AFTER}"])[0].removeprefix(_BEFORE)
    lines = pipeline.forward([f"{_BEFORE} {text} {_AFTER}" for text in texts])
    return [line.removesuffix(tail).removeprefix(_BEFORE).strip() for line in lines]


def _key(tokens: Iterable[str]) -> tuple[str, ...]:
    return tuple(token.removesuffix(RUNS_ON) for token in tokens)


class Glossary:
    """Finds terms in tokenised lines, and gives their translations.

    A term matches with more capitals too. Earlier terms in a line win, and then longer ones.

    A name is a term that translates as itself.
    """

    def __init__(self) -> None:
        self._anywhere: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._at_start: dict[tuple[str, ...], list[str]] = defaultdict(list)  # As the truecaser leaves them there.
        self._lengths: dict[str, set[int]] = defaultdict(set)

    def add(self, entries: Iterable[tuple[str, str]], source: Pipeline, target: Pipeline) -> None:
        """Adds terms and their translations, as the two languages' pipelines tokenise them."""
        given = list(dict.fromkeys(entries))
        for recase, follow in _CASES:
            taken = {term for term, _ in given}
            given += dict.fromkeys((recase(term), follow(text)) for term, text in given if recase(term) not in taken)
        terms = [term for term, _ in given]
        translations = _inside_sentence(target, [text for _, text in given])
        for table, forms in (self._anywhere, _inside_sentence(source, terms)), (self._at_start, source.forward(terms)):
            for term, form, translation in zip(terms, forms, translations, strict=True):
                if form and translation and not (table is self._at_start and term.isupper()):
                    table[_key(form.split())].append(translation)
        for tokens in *self._anywhere, *self._at_start:
            self._lengths[tokens[0]].add(len(tokens))

    def join_terms(self, line: str, names: Iterable[int] = ()) -> tuple[str, dict[str, list[str]]]:
        """The tokenised line with each term as one token, and those tokens' translations. `names` are positions."""
        names = set(names)
        if not names and not self._lengths:
            return line, {}
        tokens, joined, found, at = line.split(), [], {}, 0
        keys = _key(tokens)
        while at < len(tokens):
            length, translations = 1, [tokens[at]] if at in names else None
            starts_word = not (at and tokens[at - 1].endswith(CONTINUES))
            for size in sorted(self._lengths.get(keys[at], ()) if starts_word else (), reverse=True):
                term = keys[at : at + size]
                if known := self._anywhere.get(term) or (not at and self._at_start.get(term)):
                    length, translations = len(term), known
                    break
            joined.append(as_one_token(tokens[at : at + length]) if translations else tokens[at])
            if translations:
                found[joined[-1]] = translations
            at += length
        return " ".join(joined), found

    def tokens_of_terms(self, line: str) -> set[str]:
        """The tokens of the terms in a tokenised line, and those of their translations."""
        found = self.join_terms(line)[1]
        return {token for term, texts in found.items() for token in (*parts_of(term), *" ".join(texts).split())}


def as_one_token(tokens: Iterable[str]) -> str:
    """The tokens as one that no phrase table knows, so that only its extra options translate it."""
    return _BAR + _BAR.join(tokens)


def parts_of(token: str) -> list[str]:
    """The inverse of `as_one_token`. Any other token is its own only part."""
    return token.split(_BAR)[1:] or [token]
