from zipfile import ZipFile

import polib
import pytest

from smtnmt.base.errors import CorpusError
from smtnmt.corpus.catalogs import join_catalogs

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
