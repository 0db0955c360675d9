import hashlib
import os
from zipfile import ZipFile

import pytest

from smtnmt.base.errors import ToolError
from smtnmt.corpus.wheels import Wheel, download_wheels


@pytest.fixture
def published(tmp_path, monkeypatch):
    """A wheel for a future Python, in the only place where pip looks."""
    path = tmp_path / "sample-1.0-py3-none-any.whl"
    with ZipFile(path, "w") as archive:
        metadata = "Metadata-Version: 2.1\nName: sample\nVersion: 1.0\nRequires-Python: >=3.99\n"
        archive.writestr("sample-1.0.dist-info/METADATA", metadata)
        archive.writestr("sample-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    for name, value in {"NO_INDEX": "1", "FIND_LINKS": tmp_path.as_uri(), "CONFIG_FILE": os.devnull}.items():
        monkeypatch.setenv(f"PIP_{name}", value)
    return Wheel("sample", "1.0", hashlib.sha256(path.read_bytes()).hexdigest())


def test_replaces_a_broken_download_and_keeps_a_whole_one(tmp_path, published):
    folder = tmp_path / "cache"
    folder.mkdir()
    (folder / published.file_name).write_bytes(b"PK")
    paths = download_wheels(folder, (published,))
    assert paths[0].read_bytes() == (tmp_path / published.file_name).read_bytes()
    (tmp_path / published.file_name).unlink()
    assert download_wheels(folder, (published,)) == paths == list(folder.iterdir())


@pytest.mark.parametrize(
    ("change", "message"), [({"sha256": "0"}, "SHA-256"), ({"version": "2.0"}, "No matching distribution")]
)
def test_a_failure_leaves_nothing(tmp_path, published, change, message):
    with pytest.raises(ToolError, match=message):
        download_wheels(tmp_path / "cache", (published._replace(**change),))
    assert not list((tmp_path / "cache").iterdir())
