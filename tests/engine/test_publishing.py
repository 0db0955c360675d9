import itertools
import shutil
from pathlib import Path

import pytest

from smtnmt.base.errors import SmtnmtError
from smtnmt.engine import publish


def tree(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def content(root):
    return {path.relative_to(root).as_posix(): path.read_text() for path in root.rglob("*") if path.is_file()}


OLD = {"table": "one", "lm/old": "x"}
NEW = {"table": "two", "lm/new": "y"}
USERS = {"notes": "mine", "lm/more/notes": "mine too"}


@pytest.mark.parametrize(("files", "name"), [(OLD, "table"), ({".": "one"}, ".")])
def test_a_copy_is_independent_left_alone_and_repaired(tmp_path, files, name):
    source, copy = tree(tmp_path / "source", files), tmp_path / "out/copy"
    assert publish(source, copy)
    assert not publish(source, copy)
    (copy / name).write_text("eno")
    assert publish(source, copy)
    (copy / name).unlink()
    assert publish(source, copy)
    assert (copy / name).read_text() == (source / name).read_text() == "one"


def test_a_new_result_replaces_our_files_and_keeps_the_users(tmp_path):
    copy = tmp_path / "out/model"
    publish(tree(tmp_path / "old", OLD), copy)
    tree(copy, USERS)
    assert not publish(tmp_path / "old", copy)
    publish(tree(tmp_path / "new", NEW), copy)
    assert content(copy) == NEW | USERS


@pytest.mark.parametrize("name", ["table", "lm", "table/inside", "."])
def test_a_users_file_in_the_way_is_refused(tmp_path, name):
    copy = tree(tmp_path / "out/model", {name: "mine"})
    with pytest.raises(SmtnmtError, match="smtnmt did not write it"):
        publish(tree(tmp_path / "new", NEW), copy)
    assert (copy / name).read_text() == "mine"


def test_a_copy_whose_ledger_was_lost_is_taken_back(tmp_path):
    shutil.copytree(tree(tmp_path / "old", OLD), tmp_path / "out/model")
    publish(tmp_path / "old", tmp_path / "out/model")
    publish(tree(tmp_path / "new", NEW), tmp_path / "out/model")
    assert content(tmp_path / "out/model") == NEW


@pytest.mark.parametrize("moment", range(6))
def test_an_interruption_at_any_rename_mixes_and_loses_nothing(tmp_path, monkeypatch, moment):
    copy, calls = tmp_path / "out/model", itertools.count()
    publish(tree(tmp_path / "old", OLD), copy)
    tree(copy, USERS)

    def rename(path, target, original=Path.replace):
        if next(calls) == moment:
            raise KeyboardInterrupt
        return original(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "rename", rename)
        patch.setattr(Path, "replace", rename)
        publish(tree(tmp_path / "new", NEW), copy)
    assert {name: text for name, text in content(copy).items() if name not in USERS} in (OLD, NEW, {})
    publish(tmp_path / "new", copy)
    assert content(copy) == NEW | USERS
