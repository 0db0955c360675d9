import pytest

from smtnmt.base.errors import CorpusError
from smtnmt.corpus.archives import Located
from smtnmt.corpus.documents import Reading, RowReader
from smtnmt.corpus.test_sets import read_versions
from smtnmt.formats.protocol import InputFile
from smtnmt.formats.sgm import parse_sgm


def sgm(places):
    """A document's letter and a segment's digit for each segment, or a dash for none. They are its text too."""
    template = '<doc docid="{}"><seg id="{}">{}</seg></doc>\n'
    return "".join(template.format(*(part.strip("-") for part in place), place) for place in places.split())


@pytest.fixture(params=["training", "evaluation"])
def paired(request, tmp_path):
    def paired(*sides):
        paths = [tmp_path / "a.sgm", tmp_path / "b.sgm"]
        for path, places in zip(paths, sides, strict=True):
            path.write_text(sgm(places))
        if request.param == "training":
            rows = RowReader(["cs", "pl"], tmp_path).read([(Located(path, path.name), Reading()) for path in paths])
            return " ".join(target for _, target in rows)
        [first], [second] = (read_versions(str(path), "ref") for path in paths)
        return " ".join(second.lined_up(first))

    return paired


def test_ids_decide_and_the_order_does_only_without_them(paired):
    assert paired("a1 a2 b1", "b1 a2 a1") == "a1 a2 b1"
    assert paired("a1 a2 b1", "a- a- b-") == "a- a- b-"
    assert paired("a1 a3", "-- --") == "-- --"


@pytest.mark.parametrize("other", ["a1 a2 a3", "b1 b2 b3", "b1 b3 b4", "-1 -2 -3", "a1 a3", "a1 a3 a3", "a- a- b-"])
def test_other_ids_are_refused(paired, other):
    with pytest.raises(CorpusError, match=r"b\.sgm has . segments and .*a\.sgm has 3.* of the document a"):
        paired("a1 a3 a4", other)


@pytest.mark.parametrize(
    ("declared", "encoding"), [("ISO-8859-2", "latin2"), ("UTF-8", "utf-16"), ("utf-16", "utf-8"), ("UTF-8", "utf-8")]
)
def test_the_mark_or_the_declaration_gives_the_encoding(declared, encoding):
    text = f'<?xml version="1.0" encoding="{declared}"?>\n<mteval>R&D<seg>žába</seg>'
    assert [segment.text for segment in parse_sgm(InputFile("a", lambda: [text.encode(encoding)]))] == ["žába"]


def test_comments_are_skipped_and_cdata_is_text():
    text = '<!-- <seg id="0">old</seg> -->\n<seg id="1"><![CDATA[a </seg> &amp;]]></seg><seg id="2">b <!-- c</seg>'
    assert [segment.text for segment in parse_sgm(InputFile("a", lambda: [text.encode()]))] == [
        "a </seg> &amp;",
        "b <!-- c",
    ]
