import pytest

from smtnmt.base.errors import CorpusError
from smtnmt.corpus.parallel import count_lines, read_pairs, write_rows


def test_only_a_line_feed_ends_a_line(files):
    source, target = files("text")
    source.write_bytes("a\rb\r\n\r\nc\u2028d".encode("utf-16"))
    target.write_bytes("żółw\n\nx\n".encode())
    assert count_lines(source) == count_lines(target) == 3
    assert list(read_pairs(source, target)) == [("a\rb", "żółw"), ("", ""), ("c\u2028d", "x")]


@pytest.mark.parametrize("counts", [(2, 5), (5, 2), (0, 1)])
def test_unequal_files_are_refused_with_both_counts(files, counts):
    corpus, out = files("text"), files("out")
    for path, count in zip(corpus, counts, strict=True):
        path.write_text("kot\n" * count)
    with pytest.raises(CorpusError, match=rf"text.cs has {counts[0]} lines but .*text.pl has {counts[1]}\."):
        write_rows(out, read_pairs(*corpus))
    assert not any(path.exists() for path in out)
