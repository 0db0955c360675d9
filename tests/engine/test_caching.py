import os
import shutil
from importlib import metadata
from pathlib import Path

import pytest
from engine.toy_steps import Join, built, run
from pydantic import BaseModel

from smtnmt.base.errors import SmtnmtError
from smtnmt.engine import File, Store, digests, keys, plan


class Options(BaseModel, frozen=True):
    order: int = 5


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "corpus").write_text("kot")
    return tmp_path / "corpus"


def chain(corpus, **settings):
    first = Join(label="first", sources=(File(corpus),), **settings)
    return Join(label="second", sources=(first.output("text"),), suffix="!")


def reasons(folder, target):
    return [step.reason for step in plan([target], Store(folder / "cache"))]


def test_keys_hold_content_and_not_paths_labels_or_threads(tmp_path, corpus):
    assert built(run(tmp_path, chain(corpus))) == ["first", "second"]
    target = chain(corpus.rename(tmp_path / "moved"), wants=7)
    results = run(tmp_path, target, threads=1)
    assert built(results) == []
    assert results.path(target.output("text")).read_text() == "KOT!"
    assert results.digest(target.output("text")) == digests.digest_file(results.path(target.output("text")))


def test_a_step_that_reruns_to_the_same_bytes_reruns_nothing_below(tmp_path, corpus):
    run(tmp_path, chain(corpus))
    corpus.write_text("Kot")
    assert built(run(tmp_path, chain(corpus))) == ["first"]


def test_equal_steps_run_once_but_roles_and_order_count(tmp_path, corpus):
    assert built(run(tmp_path, chain(corpus), chain(corpus))) == ["first", "second"]
    a, b = File(corpus), Join(suffix="b").output()
    variants = [(a, b), (b, a), {"x": a, "y": b}, {"y": b, "x": a}, (), None, 1, "1", True]
    assert len(built(run(tmp_path, *(Join(options=options) for options in variants)))) == len(variants) + 1


def test_a_bare_path_cannot_enter_a_key(tmp_path):
    with pytest.raises(TypeError, match="File"):
        run(tmp_path, Join(options=Path("x")))


@pytest.mark.parametrize("settled", [False, True])
def test_an_edit_that_keeps_size_and_time_is_seen(tmp_path, corpus, monkeypatch, settled):
    if settled:
        monkeypatch.setattr(digests, "_SETTLED_NANOSECONDS", -1)
    run(tmp_path, chain(corpus))
    assert (tmp_path / "cache/digests").exists() == settled
    before = corpus.stat()
    corpus.write_text("lew")
    os.utime(corpus, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert built(run(tmp_path, chain(corpus))) == ["first", "second"]


def test_an_input_edited_during_a_step_stores_nothing(tmp_path, corpus):
    def edit(context):
        (context.checkpoints / "tainted").touch()
        corpus.write_text("pies")

    with pytest.raises(SmtnmtError, match="corpus changed during the run"):
        run(tmp_path, chain(corpus, before=edit))
    assert not list(tmp_path.glob("cache/work/*")) + list(tmp_path.glob("cache/steps/*"))


def test_a_missing_input_stops_the_run_before_its_first_step(tmp_path):
    with pytest.raises(SmtnmtError, match="gone cannot be read"):
        run(tmp_path, Join(), chain(tmp_path / "gone"))
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize(
    "damage",
    [
        Path.unlink,
        lambda path: path.write_text("K"),
        lambda path: path.write_text("LEW"),
        lambda path: (path.parents[1] / "record.json").write_text("{"),
    ],
)
def test_a_damaged_result_is_rebuilt(tmp_path, corpus, damage):
    target = chain(corpus)
    damage(run(tmp_path, target).path(target.sources[0]))
    assert reasons(tmp_path, target)[0] == "its stored result is damaged"
    results = run(tmp_path, target)
    assert built(results) == ["first"]
    assert results.path(target.sources[0]).read_text() == "KOT"


def test_a_copied_store_is_still_good(tmp_path, corpus):
    run(tmp_path, chain(corpus))
    shutil.copytree(tmp_path / "cache", tmp_path / "elsewhere/cache", copy_function=shutil.copy)
    assert built(run(tmp_path / "elsewhere", chain(corpus))) == []


def test_the_plan_says_why(tmp_path, corpus, monkeypatch):
    monkeypatch.setattr(Join, "libraries", ("PyYAML",))
    assert reasons(tmp_path, chain(corpus)) == ["never run before", "waits on first"]
    assert not (tmp_path / "cache").exists()
    run(tmp_path, chain(corpus, options=Options()))
    assert reasons(tmp_path, chain(corpus, options=Options())) == ["", ""]
    corpus.write_text("pies")
    monkeypatch.setattr(Join, "version", 2)
    monkeypatch.setattr(keys, "library_version", lambda name: "99")
    assert reasons(tmp_path, chain(corpus, options=Options(order=3)))[0].split("; ") == [
        "the step's version was 1 and is now 2",
        "setting options.order was 5 and is now 3",
        f'library PyYAML was "{metadata.version("pyyaml")}" and is now "99"',
        "input sources[0] has changed",
    ]
