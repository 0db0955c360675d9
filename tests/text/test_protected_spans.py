import time

import pytest
import spans

from smtnmt.text.bpe import Segmenter
from smtnmt.text.layout import split_layout
from smtnmt.text.moses import MosesTokeniser, MosesTruecaser
from smtnmt.text.normalise import Normaliser
from smtnmt.text.phonemes import Transcriber
from smtnmt.text.pipeline import Pipeline
from smtnmt.text.protected_spans import Kind, find_spans, split_spans
from smtnmt.text.replace import Replacer
from smtnmt.text.tokenise import Tokeniser, token_kind
from smtnmt.text.truecase import Truecaser

KINDS = {
    Kind.MARKUP: [*spans.MARKUP, *(tag for pair in spans.TAGS for tag in pair), "**", '](a.cz "b")'],
    Kind.PLACEHOLDER: spans.PLACEHOLDERS,
    Kind.QUANTITY: spans.QUANTITIES,
    Kind.LITERAL: spans.LITERALS,
}


@pytest.mark.parametrize("context", ["{}", "Viz {}.", "Viz ({}), a pak", "Viz „{}“ a pak"])
def test_each_span_is_found_whole(context):
    start = context.index("{}")
    for kind, examples in KINDS.items():
        for span in examples:
            assert list(find_spans(context.format(span))) == [(start, start + len(span), kind)], span


@pytest.mark.parametrize(
    "prose",
    [
        "Přijel/a a/nebo odjel, m.in. s.r.o. atd.",
        "Je-li 2 < 3 a 5 > 4, platí to.",
        "Zadejte <název souboru> nebo {cokoli jiného}.",
        '{"a": "Zavřít"}',
        "Dne 1. ledna 2019 přišlo 12 lidí.",
        "V roce 2020 s přáteli vydal verzi 2 s podporou.",
        "-Ahoj, řekl `tiše' a šel do Sou_bor.",
        "Zadejte <cesta k názvu>, Jan s manželkou nebo 3 s dětskou slevou.",
        "Konec věty.Další věta",
    ],
)
def test_prose_has_none(prose):
    assert split_spans(prose) == [prose]


def test_a_placeholder_keeps_an_ending_but_not_a_word():
    assert split_spans("%(a)sschválenou %sův")[1::2] == ["%(a)s", "%sův"]


def test_the_branches_of_an_icu_message_are_text():
    message = "{n, plural, offset:1 =0 {nic} other {{g, select, a {{x} má} other {# kusů}}}} a {b c} d {e f}"
    texts = [part for part in split_spans(message)[::2] if part]
    assert texts == ["nic", " má", " kusů", " a {b c} d {e f}"]


@pytest.mark.parametrize("moses", [False, True])
def test_a_span_stays_one_token_through_every_transform(moses):
    tokenising = [MosesTokeniser("cs"), MosesTruecaser(["vrh"], [])] if moses else [Tokeniser("cs"), Truecaser(["vrh"])]
    changing = [Replacer({"v": "w"}), Transcriber({"vrh": "vr̩x"}, None), Segmenter.learn([["ab ab"]], 1)]
    pipeline = Pipeline([Normaliser("cs"), *tokenising, *changing])
    tokens = pipeline.forward(spans.SINGLE)
    assert [token for token in tokens if " " in token or not token_kind(token)] == []
    assert pipeline.backward(tokens) == spans.SINGLE


def test_a_subword_is_no_option():
    pipeline = Pipeline([Tokeniser("cs"), Segmenter.learn([["je-li by-li a-li"]], 2)])
    [tokens] = pipeline.forward(["je-li -li"])
    assert [bool(token_kind(token)) for token in tokens.split()[-2:]] == [False, True] and "@@ -li " in tokens
    assert pipeline.backward([tokens.replace(" -li ", " ")]) == ["je -li"]


OPENINGS = "a a. a/ a\\ a- a_ a@ a: 1 1. 1, 1- 1/ /a ./ -a -- < <a <!-- <? <% <code> ` `` { {{ {a {% {a: ${ $( % %( &"
UNITS = [*OPENINGS.split(), "&a", "](", "[", "[[", "_", "__a", "*", "#", ":a", "www.", "a://", "}", "\u0301", "👩"]


@pytest.mark.parametrize(
    "unit",
    [
        *UNITS,
        " ",
        "1 ",
        "100 ",
        "a::",
        "a->",
        "<a b={",
        "{# ",
        '<a b="',
        "<a b ",
        "rm -a ",
        "a\\b c ",
        "{a, plural, b {",
    ],
)
def test_time_is_linear(unit):
    start = time.process_time()
    for lead in "", "<a ", "/", "C:\\":
        line = lead + unit * (20_000 // len(unit)) + " 1"
        assert "".join(split_layout(line)) == line
    assert time.process_time() - start < 3
