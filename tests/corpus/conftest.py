import pytest

from smtnmt.corpus.parallel import write_rows


@pytest.fixture
def files(tmp_path):
    """Names a pair of files, and fills them if given pairs."""

    def make(name, pairs=None):
        paths = tmp_path / f"{name}.cs", tmp_path / f"{name}.pl"
        if pairs is not None:
            write_rows(paths, pairs)
        return paths

    return make
