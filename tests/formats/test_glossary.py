import gzip

import pytest

from smtnmt.base.errors import CorpusError
from smtnmt.formats.glossary import read_glossary

TERMS = [("soubor", "plik"), ("složka", "katalog")]


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", encoding="utf-8"):
        (path := tmp_path / "terms.gz").write_bytes(gzip.compress(text.encode(saved_as)))
        return read_glossary(path, "cs", "pl", encoding)

    return read


@pytest.mark.parametrize(
    "header",
    ["PL;CZ", "pol;cze", "Polština;Čeština", "polski;czeski", "Polish (pl);Czech (cs)", "Glosář\n\npl-PL;cs_orig"],
)
def test_a_header_picks_the_columns(read, header):
    assert read(f"{header}\nplik;soubor\nkatalog;složka\n") == TERMS


@pytest.mark.parametrize(
    "text",
    [
        "T001;soubor;plik\nT002;složka;katalog\n",
        "Nr,ours,theirs\n1,soubor,plik\n2,složka,katalog\n",
        ";soubor;plik\n;;\n;složka;katalog\n",
        'cs,pl,note\n# Files\n"soubor", "plik","two\nlines, even"\nsložka,katalog\n',
        'soubor\t"plik"\nsložka\tkatalog\t"a" note\n',
    ],
)
def test_terms_are_found_among_other_cells(read, text):
    assert read(text) == TERMS


def test_a_term_with_digits_is_no_id(read):
    assert read("MP3;MP3;format\nMP4;plik MP4;format\n") == [("MP3", "MP3"), ("MP4", "plik MP4")]


@pytest.mark.parametrize("saved_as", ["cp1250", "utf-8-sig"])
def test_it_is_read_in_the_given_encoding_unless_it_has_a_byte_order_mark(read, saved_as):
    assert read("soubor;plik\nsložka;katalog\n", saved_as, "cp1250") == TERMS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Polsky;Česky\nplik;soubor\n", "line 1: this seems to be a header"),
        ("pl;poznámka\nplik;soubor\n", "does not name cs and pl"),
        ("en;pl\nfile;plik\n", "does not name cs and pl"),
        ("menu.file;soubor;plik\nmenu_dir;složka;katalog\n", "menu.file may be a term or an id"),
        ("cs;pl\nsoubor;\n", "line 2: expected a term"),
        ("cs;pl\n", "no terms"),
    ],
)
def test_a_glossary_that_would_do_nothing_is_refused(read, text, expected):
    with pytest.raises(CorpusError, match=expected):
        read(text)


@pytest.mark.parametrize("limit", ["MOST_TERMS", "MOST_BYTES"])
def test_reading_stops_at_the_limit(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(f"smtnmt.formats.glossary.{limit}", 10)
    (path := tmp_path / "terms").write_bytes(b"a\tb\n" * 600_000 + b"\xff")
    with pytest.raises(CorpusError, match="than the limit"):
        read_glossary(path, "cs", "pl")
