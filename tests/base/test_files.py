import gzip

import pytest

from smtnmt.base import files
from smtnmt.base.errors import CorpusError
from smtnmt.base.files import read_lines, replacing, require_equal_lines, write_lines

CLEAN = "čaj\n\nżółw\n"


@pytest.fixture(params=[1, 1 << 20], ids=["bytewise", "whole"])
def read(request, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_BLOCK_BYTES", request.param)

    def read(content, encoding="utf-8"):
        (tmp_path / "ż ó.txt").write_bytes(content)
        return list(read_lines(tmp_path / "ż ó.txt", encoding))

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.rstrip().encode(),
        CLEAN.encode("utf-8-sig"),
        "čaj\n\n\ufeffżółw\n\ufeff".encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        f"\ufeff{CLEAN}".encode("utf-16-be"),
        gzip.compress(CLEAN.encode(), mtime=0),
    ],
)
def test_line_ends_marks_and_compression_make_no_difference(read, content):
    assert read(content) == ["čaj", "", "żółw"]


@pytest.mark.parametrize("line", ["dobry\rwieczór", "kot\u2028pies", "čekej\x85chvíli", "ala \x0b ma", "pes\0kočka"])
def test_only_a_line_feed_ends_a_line(read, line):
    assert read(f"{line}\n".encode()) == [line]


def test_another_encoding_is_an_error_until_it_is_named(read):
    content = b"kot\npies\n\xbf\xf3\xb3w\n"
    with pytest.raises(CorpusError, match=r"ż ó\.txt, line 3: .*`encoding`"):
        read(content)
    assert read(content, "iso-8859-2")[2] == "żółw"


def test_missing_and_truncated_files_are_named(read, tmp_path):
    with pytest.raises(CorpusError, match="gone does not exist"):
        list(read_lines(tmp_path / "gone"))
    with pytest.raises(CorpusError, match="cannot be read"):
        read(gzip.compress(CLEAN.encode())[:-6])


def test_unequal_line_counts_name_both_sides():
    with pytest.raises(CorpusError, match="a has 1,000 lines but b has 999"):
        require_equal_lines("a", 1000, "b", 999)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    write_lines(tmp_path / "f", ["old"])
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "f") as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old\n"]


def test_carriage_returns_as_the_only_line_ends_are_refused(read):
    with pytest.raises(CorpusError, match="carriage return alone"):
        read(b"kot\rpies\r")
