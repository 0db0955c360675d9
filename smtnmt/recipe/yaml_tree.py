"""YAML as a tree in which every value remembers where it was written.

Scalars stay text, because YAML 1.1 would make `no` false and leave `1e-3` a string. The schema says what they are.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from smtnmt.base.errors import RecipeError
from smtnmt.base.settings import Text

_NULLS = ("", "~", "null", "Null", "NULL")
_PLAIN_TAGS = tuple(f"tag:yaml.org,2002:{name}" for name in ("str", "seq", "map"))
_MAX_VALUES = 100_000
_MAX_DEPTH = 50


@dataclass(frozen=True)
class Source:
    """Where YAML came from: a file, or a `--set` argument."""

    name: str
    folder: Path  # What its relative paths start from.
    has_lines: bool = True

    def place(self, line: int) -> str:
        return f"{self.name}, line {line}" if self.has_lines else self.name


@dataclass(frozen=True, eq=False)
class Node:
    """A YAML value, with the place where it was written."""

    value: str | list[Node] | dict[str, Node] | None
    source: Source
    line: int
    key: str  # Dotted, as it was written.

    @property
    def place(self) -> str:
        """The file and line, for messages."""
        return self.source.place(self.line)

    @property
    def entries(self) -> dict[str, Node]:
        """The children by key. Empty unless this is a mapping."""
        return self.value if isinstance(self.value, dict) else {}

    def plain(self) -> Any:
        """The value as dicts, lists and strings, for pydantic."""
        if isinstance(self.value, dict):
            return {key: child.plain() for key, child in self.value.items()}
        if isinstance(self.value, list):
            return [child.plain() for child in self.value]
        if self.value is None:
            return None
        text = Text(self.value)
        text.folder = self.source.folder
        return text


def dotted(parent: str, name: object) -> str:
    """The key of a child, such as `lm.order`."""
    return f"{parent}.{name}" if parent else str(name)


def merge(base: Node, over: Node) -> Node:
    """Lays `over` on `base`: mappings merge at every depth, null removes an entry, and anything else replaces."""
    if not (isinstance(base.value, dict) and isinstance(over.value, dict)):
        return over
    entries = dict(base.value)
    for key, child in over.value.items():
        if key not in entries:
            entries[key] = child
        elif child.value is None:
            del entries[key]
        else:
            entries[key] = merge(entries[key], child)
    return replace(over if over.source.has_lines else base, value=entries)


def parse(text: str, source: Source, key: str = "") -> Node:
    """Parses YAML into a tree. `key` is the dotted key of its root."""
    try:
        document = yaml.compose(text, yaml.BaseLoader)
    except yaml.reader.ReaderError as error:
        place = source.place(text.count("\n", 0, error.position) + 1)
        raise RecipeError(f"{place}: the control character U+{error.character:04X} is not YAML. Remove it.") from None
    except yaml.MarkedYAMLError as error:
        raise RecipeError(_describe_syntax(error, source)) from None
    except RecursionError:
        raise RecipeError(f"{source.name} nests its values too deeply. Check its brackets.") from None
    return _Converter(source).convert(document, key, 1, 0) if document else Node(None, source, 1, key)


def _describe_syntax(error: yaml.MarkedYAMLError, source: Source) -> str:
    place = source.place(error.problem_mark.line + 1 if error.problem_mark else 1)
    if "'\\t'" in str(error.problem):
        return f"{place}: YAML does not allow a tab here. Use spaces."
    context = f" ({error.context}, from line {error.context_mark.line + 1})" if error.context_mark else ""
    return f"{place}: this is not valid YAML: {error.problem}{context}. Check the indentation, quotes and brackets."


class _Converter:
    """Converts PyYAML's nodes to ours, and expands aliases up to a limit."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._count = 0

    def convert(self, raw: yaml.Node, key: str, line: int, depth: int) -> Node:
        node = Node(None, self._source, line, key)
        self._count += 1
        if self._count > _MAX_VALUES or depth > _MAX_DEPTH:
            raise RecipeError(
                f"{node.place}: the settings grow past {_MAX_VALUES:,} values or {_MAX_DEPTH} levels. "
                "Check for aliases (*name) that repeat or contain each other."
            )
        if raw.tag not in _PLAIN_TAGS:
            raise RecipeError(f"{node.place}: the YAML tag {raw.tag} is not supported. Remove it, or quote the value.")
        if isinstance(raw, yaml.ScalarNode):
            return node if raw.value in _NULLS and not raw.style else replace(node, value=raw.value)
        if isinstance(raw, yaml.MappingNode):
            return replace(node, value=self._entries(raw, key, depth + 1))
        items = [
            self.convert(item, f"{key}[{index}]", item.start_mark.line + 1, depth + 1)
            for index, item in enumerate(raw.value)
        ]
        return replace(node, value=items)

    def _entries(self, raw: yaml.MappingNode, key: str, depth: int) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        for name, value in raw.value:
            line = name.start_mark.line + 1
            place = self._source.place(line)
            if not isinstance(name, yaml.ScalarNode):
                raise RecipeError(f"{place}: a key is a list or a mapping. Write it as a plain name.")
            if name.value in entries:
                first = entries[name.value]
                raise RecipeError(f"{place}: {first.key} was already given on line {first.line}. Keep one of them.")
            entries[name.value] = self.convert(value, dotted(key, name.value), line, depth)
        if shared := entries.pop("<<", None):  # YAML's merge key: one mapping, or a list in which the first wins.
            for defaults in shared.value if isinstance(shared.value, list) else [shared]:
                if not isinstance(defaults.value, dict):
                    raise RecipeError(f"{defaults.place}: << needs a mapping. Write it as `<<: *name`.")
                entries = defaults.entries | entries
        return entries
