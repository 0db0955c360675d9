import pytest
from command import write

from smtnmt.base.errors import CorpusError
from smtnmt.formats.pair_table import read_pair_table


@pytest.mark.parametrize(
    "lines",
    [
        ["Areas, by pair", "source;target;auc", "es;pt;1,5", "pt;es;2"],
        ['"source"\t"target"\t"auc"', '"es"\t"pt"\t1.5', '"pt"\t"es"\t2'],
        [",es,pt,Mean", "es,,1.5,1.5", "pt,2,,2", "Total,2,1.5,"],
    ],
)
def test_every_form_gives_the_same_table(tmp_path, lines):
    assert read_pair_table(write(tmp_path / "a", lines)) == {("es", "pt"): {None: 1.5}, ("pt", "es"): {None: 2}}


def test_a_mistyped_language_makes_no_new_pair(tmp_path):
    with pytest.raises(CorpusError, match=r"line 2: 'es\.' is no language"):
        read_pair_table(write(tmp_path / "a", ["source,target,auc", "es.,pt,1"]))
