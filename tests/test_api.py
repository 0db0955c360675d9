import ast
import inspect
import json
import subprocess
import sys
from importlib.metadata import version

import pytest
from command import lines_of, write
from command import smtnmt as command
from pydantic import TypeAdapter

import smtnmt
from smtnmt.base import errors

SOURCE = ["żlutý pes", "pes spí", "", "kočka spí", "żlutá kočka spí"] * 4
TARGET = ["żółty pies", "pies śpi", "", "kot śpi", "śpi żółty kot"] * 4


def modules_after(code, *arguments):
    script = f"import sys, smtnmt\n{code}\nprint(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True)
    return set(done.stdout.split())


def test_importing_the_package_loads_no_library():
    loaded = modules_after("dir(smtnmt)")
    assert not {"numpy", "pydantic", "click", "importlib.metadata", "smtnmt.api", "smtnmt._core"} & loaded


def test_a_phrase_based_model_translates_without_the_code_that_trains(trained):
    loaded = modules_after("smtnmt.load(sys.argv[1]).translate(['Ano.'])", trained.model)
    assert "smtnmt.smt.decoder" in loaded
    assert not {"smtnmt.experiment", "smtnmt.steps", "smtnmt.engine", "smtnmt.nmt.marian"} & loaded


def test_dir_shows_the_public_names():
    faults = dict(inspect.getmembers(errors, inspect.isclass))
    assert {*faults, "Hypothesis", "Phrase", "PairResults", "align", "__version__"} <= set(dir(smtnmt))
    assert smtnmt.__version__ == version("smtnmt")
    assert not hasattr(smtnmt, "Resources")


@pytest.mark.parametrize("name", smtnmt.__all__)
def test_every_public_name_has_a_docstring(name):
    """In its source, since a dataclass makes one up."""
    [definition] = ast.parse(inspect.getsource(getattr(smtnmt, name))).body
    assert definition.name == name and ast.get_docstring(definition)
    for method in definition.body if isinstance(definition, ast.ClassDef) else ():
        if isinstance(method, ast.FunctionDef) and not method.name.startswith("_"):
            assert ast.get_docstring(method), method.name


def test_results_are_as_their_types_say(trained):
    results = json.loads((trained.out / "results.json").read_bytes())
    TypeAdapter(smtnmt.PairResults).validate_python(results, strict=True, extra="forbid")
    assert list(results)[:7] == ["format", "recipe", "size", "source", "target", "sets", "systems"]
    scores = smtnmt.evaluate({"a": SOURCE, "b": TARGET}, TARGET, metrics="ter,chrf++", paired="bs", quiet=True)
    TypeAdapter(smtnmt.EvalResults).validate_python(scores, strict=True, extra="forbid")
    assert list(scores) == ["systems", "sets", "baseline", "warnings", "errors"]
    assert list(scores["systems"]["b"]["scores"]["test"]) == ["ter", "chrf++", "signatures", "intervals", "p_values"]


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, []),
        ({"direction": "reverse", "iterations": 1}, ["--direction", "reverse", "--iterations", 1]),
        ({"hmm": True, "heuristic": "intersection"}, ["--hmm", "--heuristic", "intersection"]),
    ],
)
def test_align_gives_the_commands_links(tmp_path, options, flags):
    files = write(tmp_path / "source", SOURCE), write(tmp_path / "target", TARGET)
    links = smtnmt.align(SOURCE, TARGET, **options)
    assert links == smtnmt.align(files[0], str(files[1]), **options)
    printed = command("align", *files, *flags).stdout.splitlines()
    assert [" ".join(f"{i}-{j}" for i, j in line) for line in links] == printed
    assert links[1] == [(0, 0), (1, 1)] and links[2] == []


def test_align_takes_lines_beside_a_file_in_another_encoding(tmp_path):
    (tmp_path / "target").write_text("\n".join(TARGET), encoding="cp1250")
    broken = [line.replace(" ", "\n") for line in SOURCE]
    model = tmp_path / "model"
    links = smtnmt.align(broken, tmp_path / "target", encoding="windows-1250", save_model=model)
    assert links == smtnmt.align(SOURCE, TARGET)
    assert smtnmt.align(SOURCE[3:5], TARGET[3:5], model=model) == links[3:5]
    assert smtnmt.align([], []) == []


def test_align_refuses_mistakes(tmp_path):
    source = write(tmp_path / "source", SOURCE)
    with pytest.raises(smtnmt.CorpusError, match=r"^source has 20 lines but target has 19"):
        smtnmt.align(SOURCE, TARGET[1:])
    for message, options in {
        "no direction": {"direction": "backward"},
        "not saved": {"hmm": True, "save_model": tmp_path / "model"},
        "is an input": {"save_model": source},
    }.items():
        with pytest.raises(smtnmt.SmtnmtError, match=message):
            smtnmt.align(source, TARGET, **options)
    with pytest.raises(ValueError, match="heuristic"):
        smtnmt.align(SOURCE, TARGET, heuristic="guess")
    assert lines_of(source) == SOURCE


@pytest.mark.parametrize(("language", "flags"), [("cs", []), ("pl", ["--target"])])
def test_tokenize_gives_the_commands_tokens_and_undoes_them(trained, language, flags):
    lines = lines_of(trained.folder / f"test.{language}")
    tokens = smtnmt.tokenize(trained.model, iter(lines), target=bool(flags))
    assert lines != tokens == command("tokenize", trained.model, *flags, text="\n".join(lines)).stdout.splitlines()
    assert smtnmt.tokenize(str(trained.model), tokens, target=bool(flags), undo=True) == lines


def test_tokenize_keeps_one_line_for_each_string(trained):
    assert smtnmt.tokenize(trained.model, ["a\nb", ""]) == smtnmt.tokenize(trained.model, ["a b", ""])
    with pytest.raises(TypeError, match="list of lines"):
        smtnmt.tokenize(trained.model, "Ano.")
    with pytest.raises(smtnmt.ModelError):
        smtnmt.tokenize(trained.folder, ["Ano."])
