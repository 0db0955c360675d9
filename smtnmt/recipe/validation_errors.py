"""Turns pydantic's list of errors into one message about what the user wrote."""

import difflib
import json
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from smtnmt.base.addresses import hide_secrets
from smtnmt.recipe.yaml_tree import Node, dotted

_EXPECTED = {
    **dict.fromkeys(("model_type", "model_attributes_type", "dict_type"), "a mapping of keys to values"),
    **dict.fromkeys(("tuple_type", "list_type", "frozen_set_type"), "a list, such as [a, b]"),
    **dict.fromkeys(("int_type", "int_parsing"), "a whole number"),
    **dict.fromkeys(("float_type", "float_parsing"), "a number"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "true or false"),
    "string_type": "text",
    "path_type": "a path",
}
_SHOWN_CHARACTERS = 80


@dataclass(frozen=True)
class _Fault:
    """One of pydantic's errors, located in the tree that the user wrote."""

    error: ErrorDetails
    node: Node  # The deepest node on the error's path that the user wrote.
    keys: tuple[str | int, ...]  # The path to that node.
    branches: tuple[str, ...]  # The members of unions that pydantic was trying.

    @classmethod
    def locate(cls, error: ErrorDetails, node: Node) -> _Fault:
        keys: list[str | int] = []
        branches = []
        for part in error["loc"][:-1] if error["type"] == "missing" else error["loc"]:
            if isinstance(part, int) and isinstance(node.value, list) and part < len(node.value):
                node = node.value[part]
            elif isinstance(part, str) and part in node.entries:
                node = node.entries[part]
            else:
                branches.append(str(part))
                continue
            keys.append(part)
        return cls(error, node, tuple(keys), tuple(branches))

    @property
    def depth(self) -> int:
        return len(self.keys) + (self.error["type"] == "missing")


def describe(error: ValidationError, root: Node, schema: type[BaseModel]) -> str:
    """A message for the likeliest cause alone. One slip gives several errors: a misspelt key is also a missing one."""
    faults = [_Fault.locate(details, root) for details in error.errors()]
    # Stay within the first faulty value. If it fits no member of a union, believe the member that got furthest.
    keys = faults[0].keys[:-1] if faults[0].error["type"] == "extra_forbidden" else faults[0].keys
    near = [fault for fault in faults if fault.keys[: len(keys)] == keys]

    def rank(fault: _Fault) -> tuple[int, int, bool]:
        companions = sum(other.branches == fault.branches for other in near) if fault.branches else 0
        return -fault.depth, companions, fault.error["type"] != "extra_forbidden"

    fault = min(near, key=rank)
    node, kind = fault.node, fault.error["type"]
    if kind == "extra_forbidden":
        return f"{node.place}: {node.key} is not a known key. {_suggest(fault, root, schema)}"
    if kind == "missing":
        return f"{node.place}: {dotted(node.key, fault.error['loc'][-1])} is missing. Add it."
    expected = dict.fromkeys(_expectation(other.error) for other in near if other.keys == fault.keys)
    if None not in expected:
        return f"{node.place}: {node.key} is {_show(node)}, but should be {' or '.join(filter(None, expected))}."
    error_in_words = next(f.error["msg"] for f in near if f.keys == fault.keys and not _expectation(f.error))
    subject = f"{node.place}: {node.key} is {_show(node)}." if node.key else f"{node.source.name}:"
    return f"{subject} {error_in_words.removeprefix('Value error, ').rstrip('.')}."


def _expectation(error: ErrorDetails) -> str | None:
    """What the value should have been, in words; None if the error is of another kind."""
    match = re.match(r"Input should be (.*)", error["msg"])
    return _EXPECTED.get(error["type"], match[1] if match else None)


def _show(node: Node) -> str:
    if node.value is None:
        return "empty"
    text = hide_secrets(json.dumps(node.plain(), ensure_ascii=False))
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}…"


def _suggest(fault: _Fault, root: Node, schema: type[BaseModel]) -> str:
    """Advice for an unknown key: the closest valid one, or else all of them."""
    *path, unknown = fault.keys
    written = root.plain()
    for key in path:
        written = written[key]

    def likeness(model: type[BaseModel]) -> tuple[bool, int]:
        names = [model.__name__, *(tag for field in model.model_fields.values() for tag in get_args(field.annotation))]
        return any(branch in names for branch in fault.branches), len(written.keys() & _keys(model))

    model = max(_models_at(schema, path), key=likeness, default=None)
    valid = _keys(model) if model else []
    if closest := difflib.get_close_matches(str(unknown), valid, n=1):
        return f"Did you mean {closest[0]}?"
    return f"The valid keys here are {', '.join(valid)}." if valid else "Remove it."


def _keys(model: type[BaseModel]) -> list[str]:
    return [field.alias or name for name, field in model.model_fields.items()]


def _models_at(annotation: Any, path: Sequence[str | int]) -> Iterator[type[BaseModel]]:
    """The models that a type allows at the end of a path of keys through its mappings and lists."""
    origin = get_origin(annotation)
    if origin is not None:
        is_container = isinstance(origin, type) and issubclass(origin, Collection)
        if path or not is_container:
            for member in get_args(annotation):
                yield from _models_at(member, path[1:] if is_container else path)
    elif isinstance(annotation, type) and issubclass(annotation, BaseModel):
        if not path:
            yield annotation
        elif field := dict(zip(_keys(annotation), annotation.model_fields.values(), strict=True)).get(str(path[0])):
            yield from _models_at(field.annotation, path[1:])
