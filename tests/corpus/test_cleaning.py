from smtnmt.corpus.cleaning import clean
from smtnmt.corpus.parallel import read_pairs


def test_each_dropped_pair_is_counted_under_its_reason(files):
    kept = [("aa bb cc", "d"), ("e", "f g h")]
    pairs = [("a", ""), kept[0], ("a b c d", "e"), ("a", "b c d e"), *[(" ", "a")] * 6, kept[1]]
    assert clean(files("in", pairs), files("out"), max_tokens=3) == {
        "kept": 2,
        "dropped": {
            "empty": {"count": 7, "first_lines": [1, 5, 6, 7, 8]},
            "too_long": {"count": 2, "first_lines": [3, 4]},
        },
    }
    assert list(read_pairs(*files("out"))) == kept
