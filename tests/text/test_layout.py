import pytest

from smtnmt.text.layout import split_layout


@pytest.mark.parametrize(
    "marked",
    [
        "    - ⟨Uložit soubor⟩  ",
        "\t⟨Jméno⟩\t12 MB\t⟨Popis⟩",
        "> 2.1. ⟨Úvod⟩",
        "(iv) ⟨bod⟩",
        "* [x] **⟨Hotovo⟩**",
        "## ⟨Nadpis⟩",
        "| ⟨a⟩ | ⟨b⟩ |",
        "  -v, --all    ⟨vše⟩",
        "⟨Jméno⟩  ⟨Dvě  mezery⟩",
        "⟨Chyba:⟩ ⟨Soubor chybí: nevíme proč.⟩",
        "<ul><li>⟨Jedna <b>a</b> dvě⟩</li><li><i>⟨Tři⟩</i></li></ul>",
        "⟨Máte⟩ {n, plural, one {# ⟨soubor⟩} other {# ⟨souborů⟩}}.",
        '  "key": ⟨"Zavřít",⟩',
        "⟨1. 1. 2020 začal rok.⟩",
        "⟨A. Novák přišel.⟩",
        "%s: 5 kg",
    ],
)
def test_layout_and_texts(marked):
    parts = marked.replace("⟩", "⟨").split("⟨")
    assert split_layout("".join(parts)) == parts


def test_line_breaks_are_not_layout():
    assert split_layout("\ufeff  a\r\nb\r\n") == ["  ", "a b", ""]
