"""Mending a translated sentence, so that it has its source's protected spans, brackets and closing punctuation.

Nothing here trusts the translator, or knows which kind it is.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from smtnmt.text.bpe import CONTINUES
from smtnmt.text.languages import own_stops, spaces_quotations
from smtnmt.text.placeholders import MOVABLE
from smtnmt.text.protected_spans import Kind
from smtnmt.text.quotes import DOUBLE_QUOTES
from smtnmt.text.tokenise import STRUCTURE, invariant, token_kind
from smtnmt.text.tokens import Token, read_token, write_token
from smtnmt.text.transform import TokenCache
from smtnmt.text.truecase import RUNS_ON, capitalise_token

_STOPS = ".,:;!?…"
_CLOSERS = frozenset(f"{DOUBLE_QUOTES}'‘’‹›)]}}*_")


class Word(NamedTuple):
    """A token of a mended translation, and its position before the mending. One that was added has none."""

    token: str
    origin: int | None


def _text_of(token: str) -> str:
    return read_token(token.removesuffix(RUNS_ON) or token).text


_text = TokenCache(_text_of).__getitem__


def _group_of(token: str) -> str:
    """The name of the anchors among which this token keeps its order. Empty if it is no anchor.

    The anchors are what a translation must have exactly as often as its source: spans, brackets and the like.
    """
    kind, text = token_kind(token), _text(token)
    if kind == Kind.SYNTAX or text in STRUCTURE or text == "_":
        return "bracket"
    if kind == Kind.PLACEHOLDER and MOVABLE.fullmatch(text):
        return f"{kind} {text}"
    return Kind.LITERAL if kind == Kind.PLACEHOLDER else kind  # A path may hold a `%s`.


_group = TokenCache(_group_of).__getitem__


@dataclass(frozen=True)
class Repairer:
    """Mends translations from one language into another."""

    source_language: str
    target_language: str
    lowered: Callable[[str], str]  # Takes the capital from a target word that is no name.

    def repair(self, source: list[str], translation: list[str], free: Collection[str] = ()) -> list[Word]:
        """The translation's tokens, mended. `free` tokens, such as a glossary's, may come and go."""
        words = [Word(token, at) for at, token in enumerate(translation)]
        words = self._with_closing(source, _with_anchors(source, words, free), free)
        return self._with_capitals(source, _without_leading_comma(source, words), free)

    def _with_closing(self, source: list[str], words: list[Word], free: Collection[str]) -> list[Word]:
        """The words with the source's closing punctuation, in the target language's signs."""
        tokens = [word.token for word in words]
        wanted, found = _closing(source, self.source_language), _closing(tokens, self.target_language)
        ends_so = len(source) - 1 in wanted
        if list(wanted.values()) == list(found.values()) and (not ends_so or len(tokens) - 1 in found):
            return words
        if any(source[at] in free for at in wanted) or any(tokens[at] in free for at in found):
            return words
        kept = [word for at, word in enumerate(words) if at not in found]
        place = len(kept) if ends_so else min(found, default=_start_of_closing(tokens, self.target_language))
        return [*kept[:place], *(Word(self._stop(text), None) for text in wanted.values()), *kept[place:]]

    def _stop(self, text: str) -> str:
        spaced = spaces_quotations(self.target_language) and text[0] in ":;!?"
        return write_token(Token(own_stops(self.target_language).get(text, text), not spaced, False))

    def _with_capitals(self, source: list[str], words: list[Word], free: Collection[str]) -> list[Word]:
        """The words with the source's case after each colon, opening mark and tag."""
        models = [source[at] for at in _after_openings(source)]
        places = list(_after_openings([word.token for word in words])) if models else []
        for at, model in zip(places, models, strict=True) if len(places) == len(models) else ():
            token, origin = words[at]
            if model.istitle() and model[0].isalpha():
                words[at] = Word(capitalise_token(token, self.target_language), origin)
            elif model.islower() and model[0].isalpha() and token not in free:
                words[at] = Word(self.lowered(token), origin)
        return words


def _with_anchors(source: list[str], words: list[Word], free: Collection[str]) -> list[Word]:
    """The words with just the source's anchors. Beside markup all keep their order, so that none leaves its element."""
    has_markup = Kind.MARKUP in map(_group, source)
    if not any("_" in token for token in source):  # An underscore may join the words of a term.
        free = {*free, *(word.token for word in words if _text(word.token) == "_")}

    def anchors(tokens: list[str]) -> dict[str, list[int]]:
        places = defaultdict(list)
        for at, token in enumerate(tokens):
            if (group := _group(token)) and token not in free:
                places[Kind.MARKUP if has_markup else group].append(at)
        return places

    wanted, found = anchors(source), anchors([word.token for word in words])
    for group in sorted(wanted.keys() | found.keys()):
        if (mended := _align(source, wanted[group], words, found[group])) != words:
            words, found = mended, anchors([word.token for word in mended])
    return words


def _align(source: list[str], wanted: list[int], words: list[Word], found: list[int]) -> list[Word]:
    """The words with the source's tokens at `wanted` in the place of their own at `found`.

    If there are too many or too few, the longest matching runs stay. A wrong anchor gives its place to a missing one,
    and any other missing one goes as far between its neighbours as it is in the source.
    """
    placed = dict(zip(wanted, found, strict=False))
    if len(wanted) != len(found):
        keys = [invariant(source[at]) for at in wanted], [invariant(words[at].token) for at in found]
        runs = SequenceMatcher(None, *keys, autojunk=False).get_opcodes()
        placed = {at: place for _, i, j, k, m in runs for at, place in zip(wanted[i:j], found[k:m], strict=False)}
    mended, missing, unwanted = list[Word](), list[int](), set(found)
    before, done = -1, -1  # The last anchor that has a place, in the source and in the translation.
    for at in [*wanted, len(source)]:
        if at not in placed and at < len(source):
            missing.append(at)
            continue
        place = placed.get(at, len(words))
        between = [words[other] for other in range(done + 1, place) if other not in unwanted]
        others = at - before - 1 - len(missing)
        shares = [(lost - before - 1 - number) / max(1, others) for number, lost in enumerate(missing)]
        indices = [_start_of_word(between, round(share * len(between))) for share in shares]
        for index, lost in reversed(list(zip(indices, missing, strict=True))):
            between.insert(index, Word(source[lost], None))
        mended += between
        if at < len(source):
            # A shortcut's underscore is spaced by the word that it is in.
            keeps_spacing = _text(source[at]) == _text(words[place].token) == "_"
            mended.append(words[place] if keeps_spacing else Word(source[at], words[place].origin))
        before, done, missing = at, place, []
    return mended


def _start_of_word(words: list[Word], at: int) -> int:
    while at and words[at - 1].token.endswith(CONTINUES):
        at -= 1
    return at


def _stop_text(token: str, language: str) -> str:
    """The punctuation that the token is, in ASCII's signs. Empty for any other token."""
    text = _text(token)
    text = next((plain for plain, own in own_stops(language).items() if own == text), text)
    return "" if text.strip(_STOPS) else text


def _start_of_closing(tokens: list[str], language: str) -> int:
    """Where the stops, closing marks and markup at the end start."""
    at = len(tokens)
    while at and (
        _stop_text(last := tokens[at - 1], language) or _text(last) in _CLOSERS or _group(last) == Kind.MARKUP
    ):
        at -= 1
    return at


def _closing(tokens: list[str], language: str) -> dict[int, str]:
    """The stops at the end, by their positions."""
    places = range(_start_of_closing(tokens, language), len(tokens))
    return {at: text for at in places if (text := _stop_text(tokens[at], language))}


def _leading_commas(tokens: list[str]) -> Iterator[int]:
    for at, token in enumerate(tokens):
        if _text(token) in (",", ";", ":"):
            yield at
        elif _group(token) != Kind.MARKUP and (token_kind(token) or any(map(str.isalnum, _text(token)))):
            return


def _without_leading_comma(source: list[str], words: list[Word]) -> list[Word]:
    commas = set(_leading_commas([word.token for word in words])) - {len(words) - 1}
    if not commas or list(_leading_commas(source)):
        return words
    return [word for at, word in enumerate(words) if at not in commas]


def _after_openings(tokens: list[str]) -> Iterator[int]:
    for at, token in enumerate(tokens[:-1], 1):
        if not token.isalnum() and (
            token == ":" or (read_token(token).joins_right and not read_token(token).joins_left)
        ):
            yield at
