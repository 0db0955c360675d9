"""Reads a recipe or a data file, with what it extends and the command line's overrides, into a schema."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path

from pydantic import BaseModel, ValidationError

from smtnmt.base.errors import RecipeError
from smtnmt.base.files import read_blocks
from smtnmt.base.settings import anchored
from smtnmt.recipe import validation_errors
from smtnmt.recipe.shipped import shipped_recipe
from smtnmt.recipe.yaml_tree import Node, Source, merge, parse

SIZES = ("smoke", "cpu", "paper")
DEFAULT_SIZE = "cpu"
_MAX_LEVELS = 100


def load_settings[Schema: BaseModel](path: Path, schema: type[Schema]) -> Schema:
    """Reads a YAML file, with the files that it extends, into a schema."""
    return validate(read_tree(path), schema)


def validate[Schema: BaseModel](root: Node, schema: type[Schema]) -> Schema:
    """Checks a tree against a schema. An error names the file and line of the likeliest mistake."""
    try:
        return schema.model_validate(root.plain())
    except ValidationError as error:
        raise RecipeError(validation_errors.describe(error, root, schema)) from None


def read_tree(path: Path, size: str | None = None) -> Node:
    """Reads a YAML file, merged over the files that it extends.

    With a `size`, each file's own entry of `sizes` is merged over that file first.
    """
    return _read_file(path, size, (), {})


def _read_file(path: Path, size: str | None, extended_by: tuple[Path, ...], known: dict[Path, Node]) -> Node:
    """Reads one file of `read_tree`. `known` has those read before, since several may extend the same one."""
    text = "".join(read_blocks(path, error=RecipeError))
    root = parse(text, Source(str(path), path.parent.resolve()))
    if not isinstance(root.value, dict | None):
        raise RecipeError(f"{path} holds no settings. Write them as lines of `key: value`.")
    entries = dict(root.entries)
    extends = entries.pop("extends", None)
    sizes = entries.pop("sizes", None) if size else None
    layers = [replace(root, value=entries)]
    if sizes and size:
        if not sizes.entries or any(name not in SIZES or not each.entries for name, each in sizes.entries.items()):
            raise RecipeError(f"{sizes.place}: sizes should hold settings under any of {', '.join(SIZES)}.")
        layers += [sizes.entries[size]] if size in sizes.entries else []
    parents = [] if extends is None else extends.value if isinstance(extends.value, list) else [extends]
    return reduce(merge, [*(_read_parent(parent, size, (*extended_by, path), known) for parent in parents), *layers])


def _read_parent(extends: Node, size: str | None, chain: tuple[Path, ...], known: dict[Path, Node]) -> Node:
    if not isinstance(name := extends.plain(), str):
        raise RecipeError(
            f"{extends.place}: extends should be the path of a file, such as base.yaml, or a list of them."
        )
    if not (parent := anchored(name)).is_file() and not (parent := shipped_recipe(name) or parent).is_file():
        raise RecipeError(f"{extends.place}: extends names {parent}, which is not a file. Check the path.")
    if any(parent.samefile(child) for child in chain):
        circle = " -> ".join(file.name for file in (*chain, parent))
        raise RecipeError(f"{extends.place}: the files extend each other in a circle ({circle}). Break it.")
    if len(chain) > _MAX_LEVELS:
        raise RecipeError(f"{extends.place}: the files extend each other over {_MAX_LEVELS} levels deep. Join some.")
    if parent not in known:
        known[parent] = _read_file(parent, size, chain, known)
    return known[parent]


def parse_override(text: str) -> Node:
    """Turns a `--set` argument, such as `lm.order=3`, into a tree that holds just that value."""
    source = Source(f"--set {text}", Path.cwd(), has_lines=False)
    key, equals, value = text.partition("=")
    names = key.strip().split(".")
    if not equals or not all(names):
        raise RecipeError(f"{source.name}: write it as KEY=VALUE, such as lm.order=3.")
    node = parse(value, source, ".".join(names))
    while names:
        node = Node({names.pop(): node}, source, 1, ".".join(names))
    return node


def override(root: Node, overrides: Sequence[str], section: str, keys: Collection[str]) -> Node:
    """Applies `--set` arguments, such as `lm.order=3`, and makes the top-level `keys` defaults for a section's entries.

    An override of one of those keys wins over the entries' own values, and an override within an entry wins over both.
    """
    changes = [parse_override(text) for text in overrides]
    for change in sorted(changes, key=lambda change: section in change.entries):
        root = merge(root, change)
        if any(key in keys for key in change.entries):
            root = _map_entries(root, section, _without, change)
    defaults = replace(root, value={key: node for key, node in root.entries.items() if key in keys})
    return _map_entries(root, section, _with_defaults, defaults)


def _map_entries(root: Node, section: str, function: Callable[[Node, Node], Node], argument: Node) -> Node:
    """The tree with each entry of a section replaced by `function(entry, argument)`."""
    group = root.entries.get(section)
    if group is None or not group.entries:
        return root
    entries = {name: function(entry, argument) for name, entry in group.entries.items()}
    return replace(root, value=root.entries | {section: replace(group, value=entries)})


def _with_defaults(entry: Node, defaults: Node) -> Node:
    if not isinstance(entry.value, dict | None):
        return entry
    return replace(entry, value=merge(defaults, replace(entry, value=entry.entries)).value)


def _without(entry: Node, change: Node) -> Node:
    """The entry without its own values for whatever `change` sets."""
    if not isinstance(entry.value, dict):
        return entry
    kept = {}
    for key, child in entry.value.items():
        if key not in change.entries:
            kept[key] = child
        elif child.entries and isinstance(change.entries[key].value, dict):
            kept[key] = _without(child, change.entries[key])
    return replace(entry, value=kept)
