import os

import pytest
from command import lines_of, refusal

from smtnmt import load, run
from smtnmt.smt.moses.installed import MOSES_PROGRAMS, MosesModel, decode


def test_what_is_missing_is_named_before_anything_runs(trained, tmp_path):
    arguments = [*trained.arguments[:4], "--cache", tmp_path / "cache", "--set", "engine=moses"]
    assert "--moses DIR" in refusal(*arguments, cwd=tmp_path)
    for program in (tmp_path / "moses" / name for name in MOSES_PROGRAMS if name != "bin/mert"):
        program.parent.mkdir(parents=True, exist_ok=True)
        program.touch(mode=0o755)
    message = refusal(*arguments, "--moses", "moses", "--fast-align", "aligner", cwd=tmp_path)
    assert "executable: moses/bin/mert, aligner/fast_align, aligner/atools." in message
    assert not (tmp_path / "cache").exists()


@pytest.mark.slow
@pytest.mark.may_skip
@pytest.mark.skipif("SMTNMT_TEST_MOSES" not in os.environ, reason="SMTNMT_TEST_MOSES names no built Moses")
@pytest.mark.parametrize("reordering", ["msd-bidirectional-fe", "none"])
def test_a_real_moses_learns_the_toy_languages(trained, tmp_path, reordering):
    results = run(
        trained.arguments[1],
        data=trained.data,
        set={"engine": "moses", "tuning.rounds": 3, "phrases.reordering": reordering},
        moses=os.environ["SMTNMT_TEST_MOSES"],
        fast_align=os.environ.get("SMTNMT_TEST_FAST_ALIGN"),
        out=tmp_path / "out",
        cache=tmp_path / "my cache",
    )
    assert results["systems"]["pbsmt"]["scores"]["toy"]["bleu"] > 85
    ours = load(tmp_path / "out" / "pbsmt" / "model").translate(lines_of(trained.folder / "test.cs"))
    assert sum(a == b for a, b in zip(ours, lines_of(tmp_path / "out" / "pbsmt" / "toy.pl"), strict=True)) >= 38


def test_moses_trailing_spaces_are_dropped(tmp_path, resources):
    (program := tmp_path / "bin" / "moses").parent.mkdir()
    program.write_text("#!/bin/sh\nsed 's/$/ /'\n")
    program.chmod(0o755)
    assert decode(tmp_path, MosesModel([], {}, 400), ["a .", "b"], resources) == ["a .", "b"]
