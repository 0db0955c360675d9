from smtnmt.base.files import read_lines
from smtnmt.corpus.cleaning import clean, describe
from smtnmt.corpus.parallel import read_pairs


def test_each_dropped_pair_is_counted_under_its_reason(files):
    kept = [("aa bb cc", "d"), ("e", "f g h")]
    pairs = [
        ("a", ""),
        kept[0],
        ("a b c d", "e"),
        ("a", "b c d e"),
        *[("", "a")] * 6,
        kept[1],
        ("Kot", "x"),
        ("x", "y"),
    ]
    held_out = [[path] for path in files("dev", [("kot", "Y")])]
    report = clean(files("in", pairs), files("out"), held_out, max_tokens=3)
    assert report == {
        "kept": 2,
        "dropped": {
            "empty": {"count": 7, "first_lines": [1, 5, 6, 7, 8]},
            "too_long": {"count": 2, "first_lines": [3, 4]},
            "held_out": {"count": 2, "first_lines": [12, 13]},
        },
    }
    assert list(read_pairs(*files("out"))) == kept
    assert "7 empty (lines 1, 5, 6, 7, 8, ...)" in describe(report)


def test_monolingual_text_loses_held_out_lines(files, tmp_path):
    text, dev = files("mono", [("", "a b"), ("", "c")])[1], files("dev", [("", "A b")])[1]
    clean([text], [tmp_path / "out"], [[dev]], max_tokens=None)
    assert list(read_lines(tmp_path / "out")) == ["c"]
