import json
import os
import shutil
import subprocess

import pytest
import toy
from command import SMTNMT, refusal, smtnmt

from smtnmt import SmtnmtError, load

[(SOURCE, TARGET)] = toy.sentence_pairs(1, seed="translate")


def test_a_copied_model_translates_in_any_locale(trained, tmp_path):
    model = shutil.copytree(trained.model, tmp_path / "żółw model")
    text = f"\ufeff{SOURCE}\r\n\r\n{SOURCE.upper()}"
    done = smtnmt("translate", model, text=text, env=os.environ | {"LC_ALL": "C"})
    assert done.stdout == f"{TARGET}\n\n{TARGET.upper()}\n"
    assert str(trained.folder) not in (model / "manifest.json").read_text(encoding="utf-8")


def test_each_line_is_answered_before_the_next_arrives(trained):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*SMTNMT, "translate", trained.model], **pipes) as process:
        for source, target in ("", ""), (SOURCE, TARGET), ("7", "7"):
            process.stdin.write(f"{source}\n".encode())
            assert process.stdout.readline().decode() == f"{target}\n"
    assert process.returncode == 0


def test_a_closed_pipe_ends_quietly(trained):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*SMTNMT, "translate", trained.model], **pipes) as process:
        process.stdout.close()
        process.stdin.write(b"text\n")
        process.stdin.close()
        assert process.stderr.read() == b""


def test_awkward_lines_from_python(trained):
    model = load(trained.model)
    marks = ["|||", "<s>", "<unk>", "&amp;", "[1]", "a@@", "￭"]
    assert model.translate(marks) == marks
    long, short, broken = model.translate([" ".join([SOURCE] * 500), SOURCE, SOURCE.replace(" ", "\n")])
    assert long.count(".") == 500 and long.startswith(TARGET)
    assert short == broken == TARGET
    with pytest.raises(TypeError, match="list of lines"):
        model.translate(SOURCE)
    with pytest.raises(TypeError, match="Line 2 is None"):
        model.translate([SOURCE, None])
    with pytest.raises(SmtnmtError, match=r"Line 2 holds.*encoding"):
        model.translate([SOURCE, b"\xbf".decode(errors="surrogateescape")])


def test_other_encodings_must_be_named(trained):
    text = b"7\n\xbf\xf3\xb3w\n"
    assert "line 2" in refusal("translate", trained.model, text=text)
    assert smtnmt("translate", trained.model, "--encoding", "latin2", text=text).stdout == "7\nżółw\n"


@pytest.mark.parametrize("name", ["phrases.bin", "lm.kenlm", "manifest.json", "target/3.truecase"])
@pytest.mark.parametrize("damage", ["cut", "altered", "deleted"])
def test_a_damaged_model_is_named(trained, tmp_path, name, damage):
    model = shutil.copytree(trained.model, tmp_path / "model")
    content = (model / name).read_bytes()
    half = len(content) // 2
    (model / name).write_bytes(content[:half] + (b"\xff" + content[half + 1 :] if damage == "altered" else b""))
    if damage == "deleted":
        (model / name).unlink()
    assert name in refusal("translate", model, text=SOURCE)


@pytest.mark.parametrize(("change", "expected"), [({"format": 99}, "Upgrade"), ({"source": "sk"}, "checksum")])
def test_an_altered_manifest_is_refused(trained, tmp_path, change, expected):
    manifest = shutil.copytree(trained.model, tmp_path / "model") / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | change))
    assert expected in refusal("translate", manifest.parent)


def test_a_comment_on_a_pipe_is_answered_and_a_catalog_after_it_is_refused(trained):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*SMTNMT, "translate", trained.model], **pipes) as process:
        process.stdin.write(b"# 7\n")
        assert process.stdout.readline() == b"# 7\n"
        output, error = process.communicate(b'msgid "a"\nmsgstr ""\n')
    assert (process.returncode, output) == (2, b"") and b"--input-format po" in error


def test_a_translation_memory_is_refused_unless_it_is_called_text(trained):
    assert "TMX" in refusal("translate", trained.model, text="<tmx>\n7\n")
    assert smtnmt("translate", trained.model, "--input-format", "text", text="<tmx>\n7\n").stdout.endswith("\n7\n")
