from zipfile import ZipFile

import polib
import pytest

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import read_lines
from smtnmt.corpus.catalogs import join_catalogs, write_corpus
from smtnmt.corpus.parallel import read_pairs
from smtnmt.corpus.wheels import download_wheels

CATALOGS = {
    "es": r"""
        msgid "Open"
        msgstr "Abrir"

        msgctxt "state"
        msgid "Open"
        msgstr "Abierto"

        msgid "Save _As"
        msgstr "Guardar _como"

        msgid "file"
        msgid_plural "files"
        msgstr[0] "un\narchivo"
        msgstr[1] "archivos"

        #, fuzzy
        msgid "Close"
        msgstr "Cerca"

        msgid "Not done"
        msgstr "Not done"
    """,
    "pt_PT": """
        msgctxt "state"
        msgid "Open"
        msgstr "Aberto"

        msgid "Open"
        msgstr ""

        msgid "Save _As"
        msgstr "_Guardar como"

        msgid "file"
        msgid_plural "files"
        msgstr[0] "um ficheiro"
        msgstr[1] "ficheiros"

        msgid "Close"
        msgstr "Fechar"

        msgid "Not done"
        msgstr "Por fazer"
    """,
    "pt_BR": 'msgid "Open"\nmsgstr "Abrir"',
}


@pytest.fixture
def wheel(tmp_path):
    with ZipFile(tmp_path / "app.whl", "w") as archive:
        for locale, text in CATALOGS.items():
            archive.writestr(f"app/locale/{locale}/LC_MESSAGES/app.mo", polib.pofile(text).to_binary())
    return tmp_path / "app.whl"


def test_joins_on_message_and_context(wheel):
    pairs, monolingual = join_catalogs([wheel], "es", "pt")
    assert sorted(pairs) == [("Abierto", "Aberto"), ("Guardar como", "Guardar como"), ("un archivo", "um ficheiro")]
    assert monolingual == ["Fechar", "Por fazer"]
    assert join_catalogs([wheel], "es", "pt-BR").pairs == [("Abrir", "Abrir")]


def test_a_language_without_catalogs(wheel):
    with pytest.raises(CorpusError, match=r"'xx'.*--data"):
        join_catalogs([wheel], "es", "xx")


@pytest.mark.slow
def test_the_default_corpus(tmp_path):
    wheels = download_wheels(tmp_path / "wheels")
    assert sum(wheel.stat().st_size for wheel in wheels) <= 150_000_000
    write_corpus(wheels, "cs", "pl", tmp_path, seed=1)
    train, dev, test = (set(read_pairs(tmp_path / f"{n}.cs", tmp_path / f"{n}.pl")) for n in ("train", "dev", "test"))
    assert len(train) >= 12_000
    seen = {line for pair in train for line in pair} | set(read_lines(tmp_path / "mono.pl"))
    for line in (line for pair in dev | test for line in pair):
        assert line not in seen
        assert len(line.split()) >= 4
