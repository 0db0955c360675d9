"""Terms whose translations are given, as the tokens that a model's pipelines make of them."""

from collections import defaultdict
from collections.abc import Iterable

from smtnmt.text.bpe import CONTINUES
from smtnmt.text.pipeline import Pipeline
from smtnmt.text.truecase import RUNS_ON

_BAR = "|"  # The tokeniser escapes it, so no other token has one.
_LEAD = "0"


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]


def _inside_sentence(pipeline: Pipeline, texts: list[str]) -> list[str]:
    """A number in front keeps the truecaser away, and lower-case letters after it do so for a term in capitals."""
    tail = pipeline.forward([f"{_LEAD} {_LEAD} aa"])[0].removeprefix(_LEAD)
    lines = pipeline.forward([f"{_LEAD} {text} {_LEAD} aa" for text in texts])
    return [line.removeprefix(f"{_LEAD} ").removesuffix(tail) for line in lines]


def _key(tokens: Iterable[str]) -> tuple[str, ...]:
    return tuple(token.removesuffix(RUNS_ON) for token in tokens)


class Glossary:
    """A term in lower case matches its capitalised form too. Longer terms win, and then earlier ones in a line."""

    def __init__(self, entries: Iterable[tuple[str, str]], source: Pipeline, target: Pipeline) -> None:
        given = list(dict.fromkeys(entries))
        terms = {term for term, _ in given}
        given += [(_capitalised(term), _capitalised(text)) for term, text in given if _capitalised(term) not in terms]
        sources = [term for term, _ in given]
        translations = _inside_sentence(target, [text for _, text in given])
        self._anywhere: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._at_start: dict[tuple[str, ...], list[str]] = defaultdict(list)  # As the truecaser leaves them there.
        for table, forms in (
            (self._anywhere, _inside_sentence(source, sources)),
            (self._at_start, source.forward(sources)),
        ):
            for form, translation in zip(forms, translations, strict=True):
                if form and translation:
                    table[_key(form.split())].append(translation)
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for tokens in *self._anywhere, *self._at_start:
            self._lengths[tokens[0]].add(len(tokens))

    def join_terms(self, line: str) -> tuple[str, dict[str, list[str]]]:
        """The tokenised line with each term as one token, and those tokens' translations."""
        tokens, joined, found, at = line.split(), [], {}, 0
        keys = _key(tokens)
        while at < len(tokens):
            token, length = tokens[at], 1
            starts_word = not (at and tokens[at - 1].endswith(CONTINUES))
            for size in sorted(self._lengths.get(keys[at], ()) if starts_word else (), reverse=True):
                term = keys[at : at + size]
                if translations := self._anywhere.get(term) or (not at and self._at_start.get(term)):
                    token, length = _BAR + _BAR.join(tokens[at : at + size]), len(term)
                    found[token] = translations
                    break
            joined.append(token)
            at += length
        return " ".join(joined), found


def parts_of(token: str) -> list[str]:
    """The tokens that `join_terms` made one of."""
    return token.split(_BAR)[1:] or [token]
