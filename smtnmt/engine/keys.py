"""A step's cache key: a digest of all that decides its result, and of nothing else."""

import json
import os
import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property

from smtnmt.engine.digests import digest_json


@dataclass(frozen=True)
class Description:
    """All that decides a step's result."""

    kind: str
    version: int
    settings: Mapping[str, object]
    libraries: Mapping[str, str]
    inputs: Mapping[str, str]  # Content digests by role.

    @cached_property
    def key(self) -> str:
        """The name of the step's folder in the store."""
        return f"{self.kind}-{digest_json([self.version, self.settings, self.libraries, self.inputs])}"

    def changes_since(self, old: Description) -> list[str]:
        """How this differs from an earlier description, in words for `--dry-run`."""
        changes = _changed_values("the step's", {"version": old.version}, {"version": self.version})
        changes += _changed_values("setting", old.settings, self.settings)
        changes += _changed_values("library", old.libraries, self.libraries)
        for role, digest in self.inputs.items():
            if digest != old.inputs.get(role):
                changes.append(f"input {role} {'has changed' if role in old.inputs else 'is new'}")
        return changes + [f"input {role} is gone" for role in old.inputs if role not in self.inputs]


def _changed_values(noun: str, old: Mapping[str, object], new: Mapping[str, object]) -> list[str]:
    changes = []
    for name in {**old, **new}:
        was, now = (json.dumps(side[name], ensure_ascii=False) if name in side else "unset" for side in (old, new))
        if was != now:
            changes.append(f"{noun} {name} was {was} and is now {now}")
    return changes


def library_versions(libraries: Iterable[str]) -> dict[str, str]:
    """The installed version of each library. One outside our environment must be given as `name==version`."""
    parts = (library.partition("==") for library in sorted(libraries))
    return {name: pinned or library_version(name) for name, _, pinned in parts}


@cache
def library_version(name: str) -> str:
    """The installed version of a distribution, or `not installed`."""
    # A wheel's version is in the name of its metadata folder; importlib.metadata costs more than a cached run.
    pattern = re.compile(re.sub(r"[-_.]+", "[-_.]", name) + r"-([^-]+)\.dist-info", re.IGNORECASE)
    for folder in sys.path:
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if match := pattern.fullmatch(entry.name):
                    return match[1]
    from importlib import metadata

    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return "not installed"  # The step itself can say best what to install.
