"""The syntax of `moses.ini`: sections, feature lines and weights, each with its line number."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from smtnmt.base.errors import ModelError
from smtnmt.base.files import read_blocks
from smtnmt.smt.decoder import Feature


@dataclass(frozen=True)
class Line:
    """A line of an ini without its comment, which knows its place for error messages."""

    path: Path
    number: int
    text: str

    def error(self, cause: str) -> ModelError:
        return ModelError(f"{self.path}, line {self.number}: {cause}")

    def parse_number(self, text: str) -> float:
        with suppress(ValueError):
            if math.isfinite(value := float(text)):
                return value
        raise self.error(f"{text!r} is not a number.")

    def parse_integer(self, text: str) -> int:
        if not (value := self.parse_number(text)).is_integer():
            raise self.error(f"{text!r} is not a whole number.")
        return int(value)


@dataclass(frozen=True)
class FeatureLine:
    """A line of the section [feature], such as `KENLM name=LM0 path=lm.arpa`."""

    line: Line
    kind: str
    name: str
    arguments: dict[str, str]

    def argument(self, key: str) -> str:
        """The value of an argument that the line must have."""
        if key not in self.arguments:
            raise self.line.error(f"{self.kind} needs {key}=.")
        return self.arguments[key]

    def file(self) -> Path:
        """The file that the line names.

        Paths count from the ini's folder or, as in Moses, from the working one; `.gz` may be left off.
        """
        written = self.argument("path")
        for folder in self.line.path.parent, Path():
            for path in folder / written, folder / f"{written}.gz":
                if path.is_file():
                    return path
        raise self.line.error(f"{written} is not a file, beside the ini or in the working folder. Check the path.")


@dataclass(frozen=True)
class Ini:
    """A parsed `moses.ini`. It keeps its lines, so that it can be written again with other weights."""

    path: Path
    lines: list[str]
    headings: dict[str, Line]
    sections: dict[str, list[Line]]
    features: list[FeatureLine]
    weights: dict[str, tuple[Line, tuple[float, ...]]]
    overrides: Mapping[str, float]  # From the command line, by the names of the sections that they replace.

    def moved_to(self, folder: Path) -> Ini:
        """A copy whose paths hold from `folder`: they become absolute, unless that is the ini's own folder."""
        if folder.resolve() == self.path.parent.resolve():
            return self
        lines = list(self.lines)
        for entry in (entry for entry in self.features if "path" in entry.arguments):
            path = str(entry.file().absolute())
            if re.search(r"[\s#]", path):
                raise entry.line.error(f"an ini cannot hold the path {path}. Write the new ini beside this one.")
            lines[entry.line.number - 1] = entry.line.text.replace(f"path={entry.argument('path')}", f"path={path}")
        return replace(self, lines=lines)

    def with_weights(self, features: Iterable[Feature]) -> str:
        """The text of the ini, with the weights of these features in place of its own."""
        lines = list(self.lines)
        for feature in features:
            if feature.name in self.weights:
                lines[self.weights[feature.name][0].number - 1] = weight_line(feature)
        return "".join(f"{line}\n" for line in lines)


def weight_line(feature: Feature) -> str:
    """A feature's line in the section [weight], such as `LM0= 0.5`."""
    return " ".join([f"{feature.name}=", *(f"{weight:.6g}" for weight in feature.weights)])


def read_ini(path: Path, overrides: Mapping[str, float] | None = None) -> Ini:
    """Parses an ini. `load_model` checks whether smtnmt supports what it says."""
    lines = "".join(read_blocks(path, error=ModelError)).split("\n")[:-1]
    headings: dict[str, Line] = {}
    sections: dict[str, list[Line]] = {}
    section = None
    for number, text in enumerate(lines, 1):
        line = Line(path, number, text.partition("#")[0].strip())
        if line.text.startswith("[") and line.text.endswith("]"):
            headings.setdefault(name := line.text[1:-1].strip(), line)
            section = sections.setdefault(name, [])
        elif line.text and section is None:
            raise line.error("expected a section such as [feature]. Is this a moses.ini?")
        elif line.text and section is not None:
            section.append(line)
    weights = {}
    for line in sections.get("weight", []):
        name, equals, values = line.text.partition("=")
        if not equals or name.strip() in weights:
            raise line.error("expected one line for each feature, as in `LM0= 0.5`.")
        weights[name.strip()] = line, tuple(map(line.parse_number, values.split()))
    return Ini(path, lines, headings, sections, _features(sections.get("feature", [])), weights, overrides or {})


def _features(lines: list[Line]) -> list[FeatureLine]:
    seen: Counter[str] = Counter()
    features: list[FeatureLine] = []
    for line in lines:
        kind, *settings = line.text.split()
        if loose := [setting for setting in settings if "=" not in setting]:
            raise line.error(f"expected key=value, but found {loose[0]!r}. Paths cannot hold spaces.")
        arguments = dict(setting.split("=", 1) for setting in settings)
        if (name := arguments.pop("name", None)) is None:
            name = f"{kind}{seen[kind]}"
            seen[kind] += 1
        if any(name == other.name for other in features):
            raise line.error(f"a second feature is named {name}. Give each a name of its own.")
        features.append(FeatureLine(line, kind, name, arguments))
    return features
