from pathlib import Path
from typing import Annotated, Literal

import pytest
from pydantic import BaseModel, Field, model_validator

from smtnmt.base.errors import RecipeError
from smtnmt.base.settings import RelativePath
from smtnmt.recipe.loading import override, read_tree, validate


class Strict(BaseModel, frozen=True, extra="forbid"):
    pass


class Lm(Strict):
    order: int = Field(5, ge=1)
    prune: bool = False
    rate: float | Literal["auto"] = "auto"


class Bpe(Strict):
    kind: Literal["bpe"]
    merges: int = 100


class Respell(Strict):
    kind: Literal["respell"]
    rules: RelativePath | None = None


class Bitext(Strict):
    source: RelativePath
    target: RelativePath


class System(Strict):
    lm: Lm = Lm()
    text: tuple[Annotated[Bpe | Respell, Field(discriminator="kind")], ...] = ()


class Recipe(System):
    target: str | None = "pl"
    data: RelativePath | None = None
    train: dict[str, RelativePath | Bitext] = {}
    systems: dict[str, System] = {}

    @model_validator(mode="after")
    def _check(self):
        if "copy" in self.systems:
            raise ValueError("The name copy is taken. Choose another.")
        return self


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(text, *overrides):
        Path("r.yaml").write_text(text)
        return validate(override(read_tree(Path("r.yaml")), overrides, "systems", ("lm", "text")), Recipe)

    return load


def test_the_schema_and_not_yaml_decides_what_a_scalar_is(load):
    recipe = load("target: no\nlm: {rate: 1e-3, prune: yes, order: 010}\ntrain: {2018: a, null: b}\ndata: ~")
    assert recipe.target == "no" and type(recipe.target) is str
    assert recipe.lm == Lm(rate=0.001, prune=True, order=10)
    assert list(recipe.train) == ["2018", "null"]
    assert recipe.data is None
    assert load("target: 'null'").target == "null"
    assert load("target:").target is None
    assert load("# nothing") == Recipe()


def test_extends_merges_deeply_and_paths_follow_the_file_that_wrote_them(load, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", "/home/ż")
    (tmp_path / "base").mkdir()
    (tmp_path / "base/b.yaml").write_text("lm: {order: 3, prune: true}\ntrain: {a: {source: s, target: t}, b: x}")
    recipe = load("extends: base/b.yaml\nlm: {order: 4}\ntrain: {a: {target: t}, b: null}\ndata: ~/d.yaml")
    assert recipe.lm == Lm(order=4, prune=True)
    assert recipe.train == {"a": Bitext(source=tmp_path / "base/s", target=tmp_path / "t")}
    assert recipe.data == Path("/home/ż/d.yaml")
    assert (
        validate(override(read_tree(tmp_path / "base/b.yaml"), ["data=d"], "systems", ()), Recipe).data
        == tmp_path / "d"
    )


def test_aliases_and_merge_keys(load):
    recipe = load("systems:\n  a: {lm: &lm {order: 2, prune: on}}\n  b: {lm: {<<: *lm, order: 3}}")
    assert recipe.systems["b"].lm == Lm(order=3, prune=True)


SYSTEMS = "lm: {order: 4, prune: true}\nsystems:\n  a:\n  b: {}\n  c: {lm: {order: 7, rate: 2}}\n  d: {lm: null}"


@pytest.mark.parametrize(
    ("overrides", "orders"),
    [
        ([], [4, 4, 7, 5]),
        (["lm.order=3"], [3, 3, 3, 3]),
        (["lm={order: 3}"], [3, 3, 3, 3]),
        (["lm.order=null"], [5, 5, 5, 5]),
        (["systems.a.lm.order=9", "lm.order=3"], [9, 3, 3, 3]),
        (["systems.b=null"], [4, 7, 5]),
    ],
)
def test_systems_inherit_and_the_command_line_wins(load, overrides, orders):
    systems = load(SYSTEMS, *overrides).systems
    assert [system.lm.order for system in systems.values()] == orders
    assert systems["c"].lm.prune and systems["c"].lm.rate == 2


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lm:\n  ordr: 3\nsystems: {a: , b: }", "line 2: lm.ordr is not a known key. Did you mean order?"),
        ("systems:\n  a:\n    lm: {zzz: 1}", "line 3: systems.a.lm.zzz .* valid keys here are order, prune, rate.$"),
        ("\nlm: {order: five}\nsystems: {a: }", 'line 2: lm.order is "five", but should be a whole number.$'),
        ("lm: {order: 0}", 'lm.order is "0", but should be greater than or equal to 1'),
        ("lm: {rate: fast}", "should be a number or 'auto'"),
        ("lm: 3", "should be a mapping"),
        ("systems: {a: 3}", 'systems.a is "3", but should be a mapping'),
        ("train:\n  a:\n    source: s\n    traget: t", "line 4: train.a.traget .* Did you mean target?"),
        ("train:\n  a: {source: s}", "line 2: train.a.target is missing"),
        ("train:\n  a: [s]", "should be a path or a mapping"),
        ("text:\n- kind: bpe\n- kind: respell\n  rule: x", r"line 4: text\[1\].rule .* Did you mean rules?"),
        ("text:\n- kind: bep", "line 2: .*'bpe', 'respell'"),
        ("systems: {copy: }", "r.yaml: The name copy is taken. Choose another.$"),
        ("lm: {}\ntarget: a\nlm: {}", "line 3: lm was already given on line 1"),
        ("lm:\n\torder: 3", "line 2: .*tab"),
        ("target: a\nlm: {order: 3", "not valid YAML.*from line 2"),
        ("\ntarget: \x01", r"line 2: the control character U\+0001"),
        ("- a", "holds no settings"),
        ("target: !!python/name:os.getcwd ''", "tag .* is not supported"),
        ("a: &a [*a]", "aliases"),
        pytest.param(BOMB, "aliases", id="alias bomb"),
        pytest.param("a: " + "[" * 1000, "too deeply", id="brackets"),
        ("extends: r.yaml", r"line 1: .*circle \(r.yaml -> r.yaml\)"),
        ("\nextends: gone.yaml", "line 2: extends names .*gone.yaml"),
        ("extends: {a: b}", "path of a file"),
    ],
)
def test_a_fault_is_one_line_that_names_its_place(load, text, message):
    with pytest.raises(RecipeError, match=message) as error:
        load(text)
    assert str(error.value).startswith("r.yaml") and "\n" not in str(error.value)


def test_a_fault_in_an_extended_file_names_that_file(load, tmp_path):
    (tmp_path / "b.yaml").write_text("\n\nlm: {order: x}")
    with pytest.raises(RecipeError, match=r"b\.yaml, line 3: lm\.order"):
        load("extends: b.yaml\nlm: {prune: true}")


@pytest.mark.parametrize(
    ("override", "message"),
    [("lm.ordr=3", "Did you mean order?"), ("lm.order=x", "whole number"), ("lm", "KEY=VALUE"), ("lm={", "YAML")],
)
def test_a_faulty_override_is_named(load, override, message):
    with pytest.raises(RecipeError, match=message) as error:
        load(SYSTEMS, override)
    assert str(error.value).startswith(f"--set {override}: ")
