import pytest

from smtnmt.text.tokenise import Tokeniser


@pytest.mark.parametrize(
    ("language", "text", "tokens"),
    [
        ("pl", "Tak, to (chyba) „kot”...", "Tak , to ( chyba ) „ kot ” ..."),
        ("pl", 'Plik ("a") i "(b)".', 'Plik ( "￭ a ￭" ) i "￭ ( b ) ￭" .'),
        ("pl", "3,5% o 12:30, -7 i 1.000", "3,5% o 12:30 , -7 i 1.000"),
        ("pl", "Kennedy'ego e-mail", "Kennedy ￭'ego e-mail"),
        ("cs", "přijel/a, 50%ní", "přijel ￭/￭ a , 50 ￭%￭ ní"),
        ("cs", "%s/%s {a}{b} x%d", "%s ￭/￭ %s {a} ￭{b} x ￭%d"),
        ("fr-CA", "l'eau ?", "l'￭ eau ␣?"),
        ("hi", "हिन्दी भाषा।", "हिन्दी भाषा ￭।"),
        ("cs", "a ||| b", "a &#124;￭ &#124;￭ &#124; b"),
        ("cs", "<s> [1] &amp;", "&lt;s&gt; &#91; 1 &#93; &amp;amp;"),
        ("cs", '<b>"a"</b> 5 kg, 20\u00a0000', '&lt;b&gt;￭ "￭ a ￭" ￭&lt;/b&gt; 5▁kg , 20&#160;000'),
        ("cs", "￭ a␣", "&#65517; a ￭&#9251;"),
    ],
)
def test_tokens(language, text, tokens):
    tokeniser = Tokeniser(language)
    assert tokeniser.forward([text]) == [tokens]
    assert tokeniser.backward([tokens]) == [text]


@pytest.mark.parametrize(
    "token",
    [
        *["https://example.org/a_(b)?c=1#d", "www.example.org/a", "jan.novak+x@example.co.uk", "1,234.5"],
        *["%s", "%(user_name)s", "%1", "%1$s", "%.2f", "{name}", "{0:.1f}", "{}", "{{name}}", "$name", "${name}"],
    ],
)
def test_addresses_numbers_and_placeholders_are_one_token(token):
    assert Tokeniser("cs").forward([f"viz ({token}), {token}."]) == [f"viz ( {token} ) , {token} ."]


@pytest.mark.parametrize(
    ("tokens", "text"),
    [("od 0 do 255 , ( 6 ) .", "od 0 do 255, (6)."), ('￭" a "￭', '" a "'), ("a ￭ ␣ b", "a b"), ("", "")],
)
def test_spaces_what_a_decoder_writes(tokens, text):
    assert Tokeniser("pl").backward([tokens]) == [text]


def test_the_cache_is_bounded(monkeypatch):
    monkeypatch.setattr("smtnmt.text.transform._MOST_CACHED", 10)
    tokeniser = Tokeniser("pl")
    assert tokeniser.forward([f"{i}," for i in range(99)]) == [f"{i} ," for i in range(99)]
    assert len(tokeniser._chunks) <= 10
