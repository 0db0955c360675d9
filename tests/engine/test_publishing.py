import itertools
import json
import os
import shutil
import time
from pathlib import Path

import pytest
from engine.toy_steps import Join, run

from smtnmt.base.errors import SmtnmtError
from smtnmt.engine import Store, publish, withdraw
from smtnmt.engine.ledger import upgrade_ledgers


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


@pytest.mark.parametrize(("old", "new", "name"), [(OLD, NEW, "table"), ({".": "one"}, {".": "two"}, ".")])
def test_an_edited_copy_stays_whole_and_the_result_goes_beside_it(tmp_path, capsys, old, new, name):
    copy, beside = tmp_path / "out/copy", tmp_path / "out/copy.new"
    publish(tree(tmp_path / "old", old), copy)
    (copy / name).write_text("eno")
    for source, files in (tmp_path / "old", old), (tree(tmp_path / "new", new), new), (tmp_path / "new", new):
        publish(source, copy)
        assert {name: (copy / name).read_text() for name in old} == old | {name: "eno"}
        assert {name: (beside / name).read_text() for name in files} == files
        assert f"{copy / name} was edited" in (said := capsys.readouterr().err) and str(beside) in said
    assert not (copy / "lm/new").exists()
    (copy / name).unlink()
    publish(tmp_path / "new", copy)
    assert (copy / name).read_text() == "two" and not beside.exists() and not capsys.readouterr().err


@pytest.mark.parametrize("published", [False, True])
def test_the_place_beside_an_edit_may_be_the_users_too(tmp_path, published):
    source, out = tree(tmp_path / "source", {".": "result"}), tmp_path / "out"
    publish(source, out / "a")
    tree(out, {"a": "edit"})
    if published:
        publish(source, out / "a")
    tree(out, {"a.new": "mine"})
    publish(source, out / "a")
    withdraw(out, [out / "a"])
    assert [(out / name).read_text() for name in ("a", "a.new", "a.new.new")] == ["edit", "mine", "result"]


def test_a_copied_folder_with_new_times_is_not_edited(tmp_path, capsys):
    publish(tree(tmp_path / "old", OLD), tmp_path / "out/model")
    shutil.copytree(tmp_path / "out", tmp_path / "copy", copy_function=shutil.copyfile)
    assert not publish(tmp_path / "old", tmp_path / "copy/model")
    (tmp_path / "copy/model/table").touch()
    publish(tree(tmp_path / "new", NEW), tmp_path / "copy/model")
    assert content(tmp_path / "copy/model") == NEW and not capsys.readouterr().err


def test_withdrawing_leaves_edits_whole_and_inputs(tmp_path, capsys):
    source, out = tree(tmp_path / "source", OLD), tmp_path / "out"
    for name in "touched", "edited", "read":
        publish(source, out / name)
    (out / "touched/table").touch()
    tree(out, {"edited/table": "eno"})
    os.utime(out / "edited/table", (0, 0))
    withdraw(out, [], [out / "read/table"])
    assert not (out / "touched").exists() and content(out / "read") == OLD
    assert content(out / "edited") == OLD | {"table": "eno"} and "was edited" in capsys.readouterr().err


@pytest.mark.parametrize("event", ["nothing", "copy", "edit", "edit and copy", "older file"])
def test_a_ledger_of_names_alone_still_tells_edits(tmp_path, event):
    out = tmp_path / "out"
    older = tree(tmp_path / "older", {".": "eno"})
    for name in OLD:
        os.utime(tree(out / "model", {name: OLD[name]}) / name, (1000, 1000))
    tree(out, {".smtnmt/model/ledger.json": json.dumps([sorted(OLD), "0" * 32])})
    time.sleep(0.2)
    if "edit" in event:
        tree(out, {"model/table": "eno"})
    if event == "older file":
        older.replace(out / "model/table")
    if "copy" in event:
        out = shutil.copytree(
            out, tmp_path / "copy", copy_function=shutil.copy2 if event == "copy" else shutil.copyfile
        )
    publish(tree(tmp_path / "new", NEW), out / "model")
    assert content(out / "model") == (NEW if event in ("nothing", "copy") else OLD | {"table": "eno"})


@pytest.mark.parametrize(("text", "expected"), [("stored", "new"), ("edited", "edited")])
def test_the_store_vouches_for_a_file_that_has_neither_its_digest_nor_its_time(tmp_path, text, expected):
    run(tmp_path, Join(suffix="stored"))
    out = tree(tmp_path / "out", {".smtnmt/a/ledger.json": '[["."], null]', "a": text})
    upgrade_ledgers(out, Store(tmp_path / "cache"))
    publish(tree(tmp_path / "new", {".": "new"}), out / "a")
    assert (out / "a").read_text() == expected
