import random

import polib
import pytest
import toy
from command import refusal, smtnmt, write

from smtnmt.text.messages import MessageTranslator

[(SOURCE, TARGET), (OTHER_SOURCE, OTHER_TARGET), (THIRD_SOURCE, THIRD_TARGET)] = toy.sentence_pairs(3, seed="catalog")
CZECH = r'"Language: cs\n" "Plural-Forms: nplurals=3; plural=(n==1) ? 0 : (n>=2 && n<=4) ? 1 : 2;\n"'.replace(
    '" "', '"\n"'
)


def filled(trained, lines, *arguments):
    return polib.pofile(smtnmt("translate", trained.model, *arguments, text="\r\n".join(lines)).stdout)


def test_empty_messages_are_filled_as_fuzzy_and_the_rest_is_kept(trained):
    lines = [
        'msgid ""',
        'msgstr ""',
        "",
        "# Mine.",
        "#: a.c:1",
        "#, c-format",
        f'msgid " {SOURCE}\\n%d: %s\\n"',
        'msgstr ""',
        "",
    ]
    lines += ['msgid "done"', 'msgstr "gotowe"', "", f'msgid "{SOURCE}"', f'msgid_plural "{OTHER_SOURCE}"']
    catalog = filled(trained, [*lines, 'msgstr[0] "moje"', 'msgstr[1] ""', "", '#~ msgid "old"', '#~ msgstr ""'])
    first, done, plural, old = catalog
    assert (first.msgstr, first.flags) == (f" {TARGET}\n%d: %s\n", ["fuzzy", "c-format"])
    assert (first.tcomment, first.occurrences) == ("Mine.", [("a.c", "1")])
    assert (done.msgstr, done.fuzzy, old.obsolete, old.msgstr) == ("gotowe", False, 1, "")
    assert plural.msgstr_plural == {0: "moje", 1: OTHER_TARGET, 2: OTHER_TARGET} and plural.fuzzy
    assert catalog.metadata["Plural-Forms"].startswith("nplurals=3")


def test_a_catalog_of_the_source_language_stands_in_for_the_ids(trained, tmp_path):
    plural = ['msgid "file"', 'msgid_plural "files"']
    forms = [f'msgstr[{form}] "{text}"' for form, text in enumerate([SOURCE, OTHER_SOURCE, THIRD_SOURCE])]
    czech = write(tmp_path / "cs.po", ['msgid ""', 'msgstr ""', CZECH, "", *plural, *forms])
    known, unknown = filled(
        trained, [*plural, 'msgstr[0] ""', "", 'msgid "new"', 'msgstr ""'], "--source-catalog", czech
    )
    assert list(known.msgstr_plural.values()) == [TARGET, OTHER_TARGET, THIRD_TARGET]
    assert not unknown.msgstr and not unknown.fuzzy
    assert "--source-catalog" in refusal("translate", trained.model, text=czech.read_bytes())


@pytest.mark.parametrize("seed", range(30))
def test_codes_survive_any_translator(seed):
    generator = random.Random(seed)
    codes = ["%s", "%5.2f", "%%", "<b>", "</b>", "{}", "%(n)d", "{name}", "%1$s", "\n", "${HOME}"]
    message = " ".join(generator.choices([*codes, *["word"] * 10], k=12))

    def careless(lines):
        return [" ".join(generator.choices([*line.split(), "%", "{"], k=len(line.split()))) for line in lines]

    [result] = MessageTranslator(careless)([message])
    assert [result.count(code) for code in [*codes, "%", "{"]] == [message.count(code) for code in [*codes, "%", "{"]]
    ordered = [[word for word in text.split() if word in codes[:2] + codes[3:6]] for text in (result, message)]
    assert ordered[0] == ordered[1]


def test_lines_that_are_not_filled_stay_as_they_were(trained):
    kept = ['msgid ""', 'msgstr "Language: pl\\n"', '"Content-Type: text/plain; charset=UTF-8\\n"', ""]
    kept += ['msgid "\\033[1m"', 'msgstr ""', "", '#~| msgid "a"', '#~ msgid "b"', '#~ msgstr "c"', ""]
    lines = [*kept, '#| msgid "old"', f'msgid "{SOURCE}"', 'msgstr ""', "", "# The end."]
    done = smtnmt("translate", trained.model, text="\n".join(lines).encode("utf-16"))
    assert done.stdout.splitlines() == [*kept, "#, fuzzy", *lines[-5:-3], f'msgstr "{TARGET}"', "", "# The end."]
    assert "Filled 1 of 2" in done.stderr


def test_placeholders_inside_markdown_keep_their_order():
    def backwards(lines):
        return [" ".join(line.split()[::-1]) for line in lines]

    assert MessageTranslator(backwards)(["`%s` a `%d`"]) == ["`%s` a `%d`"]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Nápo_věda", "<NÁPO_VĚDA>"),
        ("U&ložit", "<U&LOŽIT>"),
        ("  -v, --all    vše max_value", "  -v, --all    <VŠE> max_value"),
        ("posun % d o %.f", "<POSUN> % d <O> %.f"),
    ],
)
def test_shortcuts_options_and_columns_are_kept(message, expected):
    def shout(lines):
        return [f"«{line.upper()}»" for line in lines]

    assert MessageTranslator(shout, printf=True)([message]) == [expected.replace("<", "«").replace(">", "»")]
