import random

import polib
import pytest
import toy
from command import refusal, smtnmt, write

from smtnmt.base.errors import CorpusError
from smtnmt.formats.gettext import Po
from smtnmt.formats.po_syntax import read_po
from smtnmt.formats.protocol import InputFile, TranslationRequest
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
    kept += ['msgid "\\341"', 'msgstr ""', "", '#~| msgid "a"', '#~ msgid "b"', '#~ msgstr "c"', ""]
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

    assert MessageTranslator(shout, ("c",))([message]) == [expected.replace("<", "«").replace(">", "»")]


def fill(content, translate=lambda lines: [line.upper() for line in lines]):
    content = content.encode() if isinstance(content, str) else content
    [lines] = Po().translate(
        InputFile("standard input", lambda: [content]), TranslationRequest(translate, "cs", "pl", print)
    )
    return "".join(f"{line}\n" for line in lines)


def messages(text):
    return read_po(InputFile("output", lambda: [text.encode()])).messages


HEADER = 'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=UTF-8\\n"\n\n'
TAKEN_BY_MSGFMT = {
    'msgid " "\nmsgstr ""': [" "],
    'msgid "\\"\\""\nmsgstr ""': ['""'],
    'msgctxt "menu"\nmsgid ""\nmsgstr ""': [""],
    '#comment\n#,c-format\n#.note\n#:a.c:1\n#-#-#-#-#\nmsgid "a"\nmsgstr ""': ["A"],
    'msgid"a" "b" msgstr"" msgid "c" msgstr "" # note': ["AB", "C"],
    '  msgid\n\t"a"\n\n  msgstr\n  ""': ["A"],
    'msgid "a\\\nb\\\\"\nmsgstr ""': ["AB\\"],
    'domain "other"\nmsgid "a"\nmsgstr ""': ["A"],
    '#, fuzzy\n#~msgid "old"\n#~msgstr ""\n#|msgid "b"\nmsgid "a"\nmsgstr ""': ["A"],
    'msgid "\\033[1ma\\033[0m\\a \\304\\215\\x61"\nmsgstr ""': ["\033[1mA\033[0m\a ČA"],
    'msgid "a" msgid_plural "b" msgstr [ 0 ] "" msgstr[1]"mine"': ["A", "mine", "B"],
    'msgid "a\u2028b"\nmsgstr ""': ["A\u2028B"],
}


@pytest.mark.parametrize(("entry", "expected"), TAKEN_BY_MSGFMT.items())
def test_whatever_msgfmt_takes_is_filled(entry, expected):
    *found, last = messages(fill(f'{HEADER}{entry}\n\nmsgid "z"\nmsgstr ""'))
    assert [text for message in found for text in message.translations.values()] == expected
    assert all(("fuzzy" in message.flags) == any(message.translations.values()) for message in found)
    assert (last.translations, last.flags) == ({None: "Z"}, {"fuzzy"})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('msgid "a"\nmsgid "b"\nmsgstr ""', "line 2: expected msgstr"),
        ('msgid "a"\nmsgstr ""\n\nmsgid "b"\n', "line 4: expected msgstr .* the end"),
        ('msgid "a"\nmsgstr "b\n', "line 2: expected msgstr"),
        ('msgid "a"\nmsgstr\n', "line 2: expected msgstr"),
        ('msgid "a"\nmsgid_plural "b"\nmsgstr ""', r"line 3: expected msgstr\[\]"),
        (HEADER.replace("UTF-8", "ASCII") + 'msgid "č"\nmsgstr ""', "line 5: byte 0xc4 is not valid ascii"),
        (HEADER.replace("UTF-8", "hex"), "no text encoding"),
    ],
)
def test_a_faulty_catalog_is_refused(text, expected):
    with pytest.raises(CorpusError, match=expected):
        fill(text)


@pytest.mark.parametrize(
    ("charset", "encoding"), [("ISO-8859-2", "latin2"), ("CP852", "cp852"), ("CHARSET", "utf-8"), ("CP1250", "utf-16")]
)
def test_the_mark_or_the_header_gives_the_encoding(charset, encoding):
    text = "# ž\n" * 300_000 + HEADER.replace("UTF-8", charset) + 'msgid "žába"\nmsgstr ""'
    output = fill(text.encode(encoding))
    assert output.endswith('msgstr "ŽÁBA"\n') and "charset=UTF-8" in output


@pytest.mark.parametrize(
    ("language", "placeholders"),
    [
        ("c", ["%Id", "%'I5d", "%<PRIu64>", "%qd", "% d", "%2$*1$.3Lf", "%I64u"]),
        ("javascript", ["% d", "%Id", "%j", "%1$ 5s"]),
        ("gcc-internal", ["%qs", "%q+D", "%q#T", "%wd", "%lld", "%q.*s", "%<", "%>", "%'"]),
        ("java-printf", ["%,d", "%(d", "%<s", "%1$tY", "%Tb"]),
        ("java", ["{0,choice,0#none|1#one {0,number}}", "''", "{1,date,long}"]),
        ("python", ["%(a b) d", "%(n)-5.2f"]),
        ("python-brace", ["{a:{width}d}", "{{", "{a.b[c]!r}"]),
        ("csharp", ["{0,-5:n}"]),
        ("lisp", ["~a", "~:p", "~10,'xd", "~@[", "~%", "~/my:fn/"]),
        ("scheme", ["~s"]),
        ("ruby", ["%<name>d", "%<n>5.2f", "%-5<n>s", "%{name}"]),
        ("object-pascal", ["%0:s", "%*:-5d"]),
        ("boost", ["%1%", "%|1$+5d|", "%_5d"]),
        ("perl", ["%vd", "%*vd", "% d"]),
        ("php", ["%'x10s", "%1$'.5d"]),
        ("qt", ["%L1", "%1"]),
        ("qt-plural", ["%Ln"]),
        ("go", ["%[1]d", "%[2]*[1]d", "%+v", "%q", "%#q"]),
        ("no-c", ["%qs", "%Id", "%I:%M", "%PRODUCTNAME"]),
        ("sh", ["$name", "${name}"]),
        *((language, ["% d"]) for language in ["awk", "lua", "tcl", "elisp", "librep", "objc"]),
    ],
)
def test_placeholders_of_every_format_flag_stay(language, placeholders):
    def swap_case(lines):
        return [line.swapcase() for line in lines]

    def backwards(lines):
        return [line[::-1] for line in lines]

    entries = "".join(f'#, {language}-format\nmsgid "ab {each} cd"\nmsgstr ""\n' for each in placeholders)
    for translate, expected in (swap_case, "AB {} CD"), (backwards, "ba {} dc"):
        found = [message.translations[None] for message in messages(fill(entries, translate))]
        # A placeholder that reads the same backwards has survived, so its message is not translated in pieces.
        assert all(
            text == expected.format(each) or each == each[::-1] for text, each in zip(found, placeholders, strict=True)
        )


def test_a_long_run_of_zeros_is_no_placeholder():
    [message] = messages(fill(f'#, c-format\nmsgid "a %{"0" * 500_000}"\nmsgstr ""'))
    assert message.translations[None] == message.msgid.upper()
