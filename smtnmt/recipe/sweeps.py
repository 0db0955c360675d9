"""A recipe's `sweep`: each system once for each combination of the listed values."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

from smtnmt.base.errors import RecipeError
from smtnmt.recipe.loading import validate
from smtnmt.recipe.nodes import Node, merge
from smtnmt.systems.options import SystemOptions

MOST_SYSTEMS = 1000
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Variant:
    base: str  # The system as the recipe names it.
    options: SystemOptions
    settings: dict[str, Any]  # The swept ones, by their dotted keys.


def _axes(node: Node, keys: tuple[str, ...] = ()) -> Iterator[tuple[str, list[Node]]]:
    """`lm.order: [3, 4]` and `lm: {order: [3, 4]}` are the same."""
    if isinstance(node.value, dict):
        for key, child in node.value.items():
            yield from _axes(child, (*keys, key))
    elif keys and isinstance(node.value, list) and node.value:
        yield ".".join(keys), node.value
    elif keys or node.value is not None:
        raise RecipeError(f"{node.place}: {node.key} should list values for settings, as in `lm.order: [3, 4, 5]`.")


def _at(key: str, value: Node) -> Node:
    for name in reversed(key.split(".")):
        value = replace(value, value={name: value})
    return value


def _labels(values: Sequence[Node]) -> list[str]:
    """The values themselves if they suit a file name, and else their positions."""
    texts = [Path(value.value or "null").name if isinstance(value.value, str | None) else "" for value in values]
    if len(set(texts)) == len(texts) and all(re.fullmatch(r"[\w.+-]{1,40}", text) for text in texts):
        return texts
    return [f"#{number}" for number in range(1, len(values) + 1)]


def expand(systems: dict[str, Node], sweep: Node | None, fixed: Sequence[str]) -> dict[str, Variant]:
    """The systems by their full names. `fixed` are keys that the command line has set, which are not swept."""
    axes = {key: values for key, values in (_axes(sweep) if sweep else ()) if key not in fixed}
    if sweep and (count := len(systems) * math.prod(map(len, axes.values()))) > MOST_SYSTEMS:
        raise RecipeError(
            f"{sweep.place}: the sweep makes {count:,} systems, and the limit is {MOST_SYSTEMS:,}. Split it."
        )
    variants: dict[str, Variant] = {}
    choices = [list(zip(_labels(values), values, strict=True)) for values in axes.values()]
    for (base, system), point in product(systems.items(), product(*choices)):
        for key, (_, value) in zip(axes, point, strict=True):
            system = merge(system, _at(key, value))
        options = validate(system, SystemOptions)
        settings: dict[str, Any] = dict.fromkeys(axes, options.model_dump(mode="json"))
        for key in axes:
            for part in key.split("."):
                settings[key] = (settings[key] or {}).get(part)
        name = base + "".join(f"@{key}={label}" for key, (label, _) in zip(axes, point, strict=True))
        variants[name if len(name.encode()) <= _LONGEST_NAME else f"{base}@{len(variants) + 1}"] = Variant(
            base, options, settings
        )
    return variants
