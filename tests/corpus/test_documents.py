import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile

import polib
import pytest

from smtnmt.base.errors import CorpusError
from smtnmt.corpus.archives import Located
from smtnmt.corpus.documents import Reading, RowReader

PAIRS = [("Dobrý den.", "Dzień dobry."), ('A & B < "C"', 'A & B < "C"!'), ("Napiš &amp;.", "Napisz &amp;.")]


def xml(text):
    return text.replace("&", "&amp;").replace("<", "&lt;")


def segments(side):
    return "".join(f'<seg id="{number}">{xml(pair[side])}</seg>\n' for number, pair in enumerate(PAIRS))


def catalog(side):
    entries = polib.POFile()
    entries.metadata = {"Content-Type": "text/plain; charset=UTF-8"}
    entries += [polib.POEntry(msgid=f"m{number}", msgstr=pair[side]) for number, pair in enumerate(PAIRS)]
    entries += [polib.POEntry(msgid="x", msgstr="x", flags=["fuzzy"]), polib.POEntry(msgid=f"only {side}", msgstr="y")]
    return entries


def lines(side):
    return "".join(f"{pair[side]}\n" for pair in PAIRS)


def table(row):
    return "".join(row.format(*pair, number=number) + "\n" for number, pair in enumerate(PAIRS))


def quoted(cell, delimiter="\t"):
    return '"' + cell.replace('"', '""') + '"' if '"' in cell or delimiter in cell else cell


UNITS = "".join(
    f'<tu><tuv xml:lang="pl-PL"><seg><hi>{xml(b)}</hi></seg></tuv><tuv xml:lang="en"><seg>x</seg></tuv>'
    f'<tuv lang="CS"><seg><bpt i="1">&lt;b></bpt>{xml(a)}<ept i="1">&lt;/b></ept></seg></tuv></tu>\n'
    for a, b in PAIRS
)
WMT = (
    f'<dataset><doc id="suite"><src lang="cs"><p><seg id="0">x</seg></p></src></doc><doc id="d"><src lang="cs"><p>'
    f'{segments(0)}</p></src><ref lang="pl" translator="A"><p>{segments(1)}</p></ref></doc></dataset>'
)
LANGUAGES = list(enumerate(["cs", "pl"]))
FORMS = {
    "text": {f"a.{code}": lines(side) for side, code in LANGUAGES},
    "tsv": {"a.tsv": table("{}\t{}")},
    "tsv with a header": {"a.tsv": "id\tPL\tcs\tnote\n" + table("{number}\t{1}\t{0}\tsome {0}")},
    "tsv with languages' names": {"a.tsv": "English\tPolish\tčeština\n" + table("also {0}\t{1}\t{0}")},
    "tsv with varieties": {"a.tsv": "pl-PL\tcs_CZ\n" + table("{1}\t{0}")},
    "tsv with named ids": {"a.tsv": "src_id\ttgt_id\ttgt_text\tsrc_text\n" + table("{number}\t7\t{1}\t{0}")},
    "tsv with ids and scores": {"a.txt": table("doc{number}\t{}\t{}\t0.9\thttps://a.org/x")},
    "tsv with countries": {"a.tsv": "PL\tCZ\n" + table("{1}\t{0}")},
    "tsv under a title": {"a.tsv": "Corpus\nExported\t2024\n\npol\tces\n" + table("{1}\t{0}")},
    "csv": {"a.csv": "pl;cs\n" + "".join(f"{quoted(b, ';')};{quoted(a, ';')}\n" for a, b in PAIRS)},
    "tsv from a spreadsheet": {"a.tsv": "".join(f"{quoted(a)}\t{quoted(b)}\t\r\n" for a, b in PAIRS)},
    "tmx": {"a.tmx": f'<?xml version="1.0"?>\n<!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx><body>{UNITS}</body></tmx>'},
    "sgm": {f"a.{code}.sgm": f'<srcset>\n<DOC docid="d">\n{segments(side)}</DOC></srcset>' for side, code in LANGUAGES},
    "iwslt": {
        f"a.{code}.xml": f"<mteval><srcset><doc><title>R&D</title>{segments(side)}</doc></srcset></mteval>"
        for side, code in LANGUAGES
    },
    "wmt": {"a.xml": WMT},
    "tags": {f"train.tags.cs-pl.{code}": f"<url>u</url>\n<title>t</title>\n{lines(side)}" for side, code in LANGUAGES},
    "po": {f"a.{code}.po": str(catalog(side)) for side, code in LANGUAGES},
    "mo": {f"a.{code}.mo": catalog(side).to_binary() for side, code in LANGUAGES},
}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


PACKINGS = {
    "plain": lambda files: files,
    "gzip": lambda files: {f"{name}.gz": gzip.compress(content) for name, content in files.items()},
    "bzip2": lambda files: {f"{name}.bz2": bz2.compress(content) for name, content in files.items()},
    "xz": lambda files: {f"{name}.xz": lzma.compress(content) for name, content in files.items()},
    "zip": lambda files: {"a.zip": zipped({"README": b"", **{f"../in/{n}": c for n, c in files.items()}})},
    "tar": lambda files: {"a.tar.gz": tarred(PACKINGS["gzip"](files))},
}


@pytest.fixture
def read(tmp_path):
    def read(files, languages=("cs", "pl"), **reading):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        located = [(Located(tmp_path / name, name), Reading(**reading)) for name in files]
        return list(RowReader(languages, tmp_path).read(located))

    return read


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("form", FORMS)
def test_every_format_gives_the_same_pairs(read, tmp_path, form, packing):
    files = {name: content.encode() if isinstance(content, str) else content for name, content in FORMS[form].items()}
    assert read(PACKINGS[packing](files)) == PAIRS
    assert not (tmp_path.parent / "in").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", sorted(FORMS.keys() - {"mo"}))
def test_files_from_windows_give_the_same_pairs(read, form, encoding):
    texts = {name: text.replace("\r", "").replace("\n", "\r\n") for name, text in FORMS[form].items()}
    assert read({name: text.encode(encoding) for name, text in texts.items()}) == PAIRS


@pytest.mark.parametrize("form", ["text", "tsv", "tmx", "sgm", "wmt", "po"])
def test_other_encodings_are_refused_until_they_are_named(read, form):
    files = {name: text.encode("latin2") for name, text in FORMS[form].items()}
    with pytest.raises(CorpusError, match=r"^a\.[\w.]+, line \d+: .*`encoding`"):
        read(files)
    assert read(files, encoding="iso-8859-2") == PAIRS


@pytest.mark.parametrize("form", ["tsv with a header", "tmx", "wmt"])
def test_one_language_of_a_bilingual_file(read, form):
    assert read(FORMS[form], languages=["pl"]) == [(target,) for _, target in PAIRS]


def test_one_catalog_pairs_originals_with_translations(read):
    assert read({"pl.po": FORMS["po"]["a.pl.po"]})[0] == ("m0", "Dzień dobry.")


def test_columns_and_members_can_be_named(read):
    three = {"a.tsv": "Original\tTheirs\tOurs\n" + table("also {0}\t{1}\t{0}")}
    with pytest.raises(CorpusError, match=r"3 columns hold text.*`columns: \[1, 2\]`"):
        read(three)
    assert read(three, columns=("Ours", "Theirs")) == read(three, columns=("3", "2"), header=True) == PAIRS
    nested = {
        "all.zip": zipped({"x/inner.tgz": tarred({"one": lines(0).encode(), "two": lines(1).encode()}), "y": b""})
    }
    with pytest.raises(CorpusError, match=r"`member`\. It holds: x/inner\.tgz, y"):
        read(nested)
    assert read(nested, members=("x/inner.tgz/one", "*.tgz/two")) == PAIRS


def test_quotation_marks_in_plain_tsv_are_text(read):
    assert read({"a.tsv": '"Ano."\t"Tak."\nŘekl "ne".\t"Nie\nsám\n'}) == [
        ('"Ano."', '"Tak."'),
        ('Řekl "ne".', '"Nie'),
        ("sám", ""),
    ]


def test_tsv_that_could_mislead(read):
    assert read({"a.tsv": table("cs\tpl\t{}\t{}")}, columns=("3", "4")) == PAIRS
    assert read({"a.tsv": 'a\tb\n"c\nd"\t"e\nf"\ng\th\n'}) == [("a", "b"), ("c\nd", "e\nf"), ("g", "h")]
    by_role = "target\tsource\n" + table("{1}\t{0}")
    assert read({"a.tsv": by_role, "b.tsv": by_role}) == PAIRS


def test_a_tab_inside_a_text_never_shifts_a_pair(read):
    sound = "".join(f"věta {letter}\tzdanie {letter}\n" for letter in "abcdefghij" * 10)
    assert read({"a.tsv": sound + "ano\t\ttak\n"})[-1] == ("ano", "tak")
    stray = {"a.tsv": f"cs\tpl\n{sound}dobrý\tden\tdzień dobry\n"}
    with pytest.raises(CorpusError, match=r"line 102: 3 cells.*`columns: \[1, 2\]`"):
        read(stray)
    assert len(read(stray, columns=("1", "2"))) == 101


@pytest.mark.parametrize("before", [0, 3, 1200])
@pytest.mark.parametrize("row", ["{}\t{}", "7\t{}\t{}", "{}\t{}\t0.9"])
@pytest.mark.parametrize("pair", [("Uložit\tCtrl+S", "Zapisz\tCtrl+S"), ("a", "b\nc"), ("a\nb", "c"), ('"a"', 'b "c"')])
def test_a_spreadsheets_quoted_cells_stay_whole(read, before, row, pair):
    plain = [(f"věta {number} je", f"zdanie {number} jest") for number in range(before + 3)]
    pairs = [*plain[:before], pair, *plain[before:]]
    cells = [['"' + cell.replace('"', '""') + '"' if len(cell) > 1 else cell for cell in pair]]
    assert (
        read({"a.tsv": "".join(row.format(*each) + "\n" for each in plain[:before] + cells + plain[before:])}) == pairs
    )


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ('"Ahoj\tCześć\nsvěte"\tświecie\n', "line 4: a quotation mark may be text"),
        ('"a\tb"\tc\n"Ano," řekl\tTak\n', "line 4: a quoted cell holds"),
        ('a\t"b\nc"\n"Ano," řekl\tTak\n', "line 4: a quoted cell holds"),
        ("dobrý\tden\tdzień dobry\n", "3 columns hold text"),
    ],
)
def test_an_ambiguous_table_is_refused(read, rows, expected):
    with pytest.raises(CorpusError, match=expected):
        read({"a.tsv": "pes\tpies\nkočka\tkot\nkůň\tkoń\n" + rows})


@pytest.mark.parametrize("row", ["{},{}", '"{}";"{}"'])
def test_a_tab_below_the_header_of_a_csv_is_text(read, row):
    rows = [("cs", "pl"), ("pes", "pies"), ("a\tb", "c\td")]
    found = read({"a.csv": "".join(row.format(*cells) + "\n" for cells in rows)})
    assert [[cell.split() for cell in pair] for pair in found] == [[["pes"], ["pies"]], [["a", "b"], ["c", "d"]]]


@pytest.mark.parametrize("header", ["Polsky\tČesky", "pl\ten", "Polish\tSlovak"])
def test_an_unclear_header_is_refused(read, header):
    with pytest.raises(CorpusError, match="line 1: this seems to be a header"):
        read({"a.tsv": f"{header}\n" + table("{1}\t{0}")})


def memory(*units):
    variants = ("".join(f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in u.items()) for u in units)
    return {"a.tmx": "<tmx><body>" + "".join(f"<tu>{unit}</tu>" for unit in variants) + "</body></tmx>"}


@pytest.mark.parametrize(
    ("segment", "expected"),
    [
        ('To <g id="1">nikdy <mrk>ne</mrk></g>.', "To nikdy ne."),
        ("první<ph>&lt;br/&gt;</ph>druhý", "první druhý"),
        ('Konec.<x id="1"/>Další<ph>{1}</ph>.', "Konec. Další."),
        ("a<ept>&lt;/li></ept><bpt>&lt;li></bpt>b", "a b"),
        ("<bpt>&lt;b></bpt>S<ept>&lt;/b></ept>ou<ph>&lt;i></ph>b<!-- x -->or", "Soubor"),
        ("<ph/>R<ph>&amp;amp;</ph>D <ph>&lt;br></ph>x", "R&D x"),
    ],
)
def test_inline_markup_of_tmx_keeps_the_words(read, segment, expected):
    assert read(memory({"cs": segment, "pl": "x"})) == [(expected, "x")]


def test_another_script_is_another_language(read):
    both = memory({"sr-Cyrl": "да", "sr-Latn-RS": "da", "eng": "yes"}, {"sr-Cyrl": "не", "eng": "no"})
    assert read(both, ("sr-Latn", "en")) == [("da", "yes"), ("", "no")]
    with pytest.raises(CorpusError, match="its languages are: en, sr-Cyrl"):
        read(memory({"sr-Cyrl": "да", "en": "yes"}), ("sr-Latn", "en"))
    for header in "sr-Cyrl\tsr_Latn\ten", "Serbian (Cyrillic)\tSerbian (Latin)\tEnglish":
        assert read({"a.tsv": f"{header}\nда\tda\tyes\n"}, ("sr-Latn", "en")) == [("da", "yes")]
    with pytest.raises(CorpusError, match="does not name sr-Latn"):
        read({"a.tsv": "sr-Cyrl\ten\nда\tyes\n"}, ("sr-Latn", "en"))


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_language_whose_code_is_an_archives_ending(read, packing):
    files = PACKINGS[packing]({"train.es": lines(0).encode(), "train.tar": lines(1).encode()})
    assert read(files, ("es", "tar")) == PAIRS


def test_wmt_xml_that_could_mislead(read):
    assert read({"a.txt": re.sub(r' id="\d"', "", WMT)}) == PAIRS
    with pytest.raises(CorpusError, match="no source or reference in pl"):
        read({"a.xml": WMT.replace("<ref ", "<hyp ").replace("</ref>", "</hyp>")})


def test_a_catalog_in_the_source_language(read):
    text = 'msgid ""\nmsgstr "Language: cs\\n"\n\nmsgid "Bad user_id"\nmsgstr "Špatné user_id"\n'
    text += '\nmsgid "Save _As"\nmsgstr "Uložit _jako"\n'
    assert read({"a.po": text}, ("cs", "en")) == [("Špatné user_id", "Bad user_id"), ("Uložit jako", "Save As")]


def test_what_gives_no_row_is_counted(read, tmp_path):
    read(FORMS["po"])
    reader = RowReader(["cs", "pl"], tmp_path)
    list(reader.read([(Located(tmp_path / name, name), Reading()) for name in FORMS["po"]]))
    assert reader.skipped == {"unfinished": 2, "unpaired": 2}


def test_sgm_as_people_write_it(read):
    source = '<srcset><doc docid=a><seg id=1>dobrý\nden</seg><seg id="2">R&D &copy=1</seg></doc>'
    source += '<doc docid="b"><seg id="1"/></doc>'
    target = (
        '<refset><doc sysid="x" docid="b"><seg id="1">b</seg></doc><doc sysid="x" docid="a"><seg id="1">&#261;</seg>'
    )
    target += '<seg id="2">&amp;amp;</seg></doc><doc sysid="other" docid="b"><seg id="1">c</seg></doc></refset>'
    assert read({"a.sgm": source, "b.sgm": target}) == [("dobrý den", "ą"), ("R&D &copy=1", "&amp;"), ("", "b")]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.zip": zipped({"a.cs": b"a\nb\n", "a.pl": b"a\n"})}, "a.zip/a.cs has 2 lines but a.zip/a.pl has 1"),
        ({"a.zip": zipped({"a.cs": b"a\n\xff\n", "a.pl": b"a\nb\n"})}, "a.zip/a.cs, line 2"),
        ({"a.zip": zipped({"a.cs": b"a\n"})[:-9]}, "a.zip cannot be unpacked"),
        ({"a.tsv": "a\tb\r" * 3}, "carriage return alone"),
        ({"a.csv": "a,b\n"}, "no line has two cells"),
        ({"a.tmx": "<tmx>\n<tu></tmx>"}, "a.tmx, line 2: this is not sound XML"),
        ({"a.tmx": '<tmx><tu><tuv lang="de"><seg>a</seg></tuv></tu></tmx>'}, "its languages are: de"),
        (
            {"a.sgm": "<seg>a</seg>\n<seg>b\n<seg>c</seg>", "b.sgm": "<seg>a</seg>"},
            "a.sgm, line 2: this <seg> is never",
        ),
        ({"a.sgm": "<seg>a</seg>"}, "holds one language"),
        ({"a.po": 'msgid "a"\nwhat\n'}, "line 2"),
        ({"a.mo": b"\xde\x12\x04\x95\0"}, "not a sound .mo file"),
    ],
)
def test_faults_are_named(read, files, expected):
    with pytest.raises(CorpusError, match=expected):
        read(files)


def test_xml_reads_no_other_file_and_expands_no_bomb(read, tmp_path):
    (tmp_path / "secret").write_text("secret")
    outside = f'<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">'
    bomb = '<!ENTITY a "aaaaaaaaaa">' + "".join(f'<!ENTITY {b} "{f"&{a};" * 99}">' for a, b in ["ab", "bc", "cd", "de"])
    for entities in outside, bomb:
        with pytest.raises(CorpusError, match="not sound XML"):
            read({"a.tmx": f"<!DOCTYPE tmx [{entities}]><tmx>{UNITS.replace('den', '&e;')}</tmx>"})


@pytest.mark.parametrize("form", ["sgm", "wmt"])
def test_a_document_past_the_limit_is_refused(read, monkeypatch, form):
    monkeypatch.setattr("smtnmt.formats.protocol.MAX_DOCUMENT_BYTES", 100)
    with pytest.raises(CorpusError, match="larger than the limit"):
        read(FORMS[form])


@pytest.mark.parametrize(
    ("names", "languages", "count", "first"),
    [
        (["IWSLT14.TED.dev2010.de-en.de.xml", "IWSLT14.TED.dev2010.de-en.en.xml"], ("de", "en"), 887, "Wissen Sie"),
        (["test-src.fr.sgm", "test-ref.en.sgm"], ("fr", "en"), 85, "Illhaeusern... enfin"),
        (["wmt-src-ref.xml.gz"], ("en", "ha"), 1000, "Jeetendra, Shobha"),
        (["wmt-src-ref.xml.gz", "wmt-src-ref.xml.gz"], ("ha", "en"), 1000, "Jeetandra, Shobha"),
    ],
)
def test_real_samples(shared, tmp_path, names, languages, count, first):
    files = [(Located(shared / "data" / "formats" / name, name), Reading()) for name in names]
    rows = list(RowReader(languages, tmp_path).read(files))
    assert len(rows) == count and rows[0][0].startswith(first) and all(map(all, rows))


def test_columns_must_be_as_many_as_the_languages_wanted(tmp_path):
    (path := tmp_path / "a.tsv").write_text("jedna\tjeden\n", encoding="utf-8")
    with pytest.raises(CorpusError, match=r"`columns` lists 2\. Give one for pl"):
        list(RowReader(["pl"], tmp_path).read([(Located(path, "a.tsv"), Reading(columns=("1", "2")))]))
