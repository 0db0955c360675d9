"""The cores, memory and scratch space that this process may use."""

import math
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from smtnmt.base.errors import RecipeError

_CGROUPS = Path("/sys/fs/cgroup")
_MEMBERSHIP = Path("/proc/self/cgroup")
_DEFAULT_MEMORY_SHARE = 0.8
_MAX_THREADS = 1024


@dataclass(frozen=True)
class Resources:
    """The budget of a run, or the part of it that one step is granted."""

    threads: int
    memory: int  # bytes
    tmp: Path
    gpus: tuple[str, ...] = ()  # Those that were granted to a step.
    gpus_per_training: int = 1  # Marian aborts on some numbers of GPUs, so only the user asks for more.
    tmp_is_chosen: bool = field(default=False, compare=False)  # By the user, so that it holds on other nodes too.

    @classmethod
    def resolve(
        cls,
        threads: int | None = None,
        memory: int | str | None = None,
        tmp: Path | str | None = None,
        gpus_per_training: int = 1,
    ) -> Resources:
        """Fill in what the user left open: every core, most of the memory, the system's temporary folder."""
        if threads is None:
            threads = available_cores()
        elif not 1 <= threads <= _MAX_THREADS:
            raise RecipeError(f"The number of threads is {threads}. Give 1 or more, up to {_MAX_THREADS}.")
        if memory is None:
            memory = int(available_memory() * _DEFAULT_MEMORY_SHARE)
        elif isinstance(memory, str):
            memory = parse_size(memory)
        if gpus_per_training < 1:
            raise RecipeError(f"The number of GPUs for each training is {gpus_per_training}. Give 1 or more.")
        folder = Path(tempfile.gettempdir() if tmp is None else tmp).expanduser().absolute()
        folder.mkdir(parents=True, exist_ok=True)
        return cls(threads, memory, folder, (), gpus_per_training, tmp_is_chosen=tmp is not None)

    @contextmanager
    def workspace(self) -> Iterator[Path]:
        """A new folder inside `tmp`, which is removed afterwards."""
        with tempfile.TemporaryDirectory(prefix="smtnmt-", dir=self.tmp) as folder:
            yield Path(folder).absolute()


def available_cores() -> int:
    """The cores that the affinity mask and any container's or batch job's quota allow."""
    cores = os.process_cpu_count() or 1
    for group in _control_groups("cpu"):
        match _numbers(group / "cpu.max") or _numbers(group / "cpu.cfs_quota_us", group / "cpu.cfs_period_us"):
            case [quota, period] if quota > 0:
                cores = min(cores, math.ceil(quota / period))
    return cores


def available_memory() -> int:
    """The machine's memory in bytes, or a container's or batch job's limit if that is lower."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for group in _control_groups("memory"):
        limits += _numbers(group / "memory.max") or _numbers(group / "memory.limit_in_bytes")
    return min(limits)


def parse_size(text: str) -> int:
    """Bytes in a size such as `512M` or `1.5GB`. Units are powers of 1024."""
    match = re.fullmatch(r"(\d+(?:\.\d+)?) *(?:([KMGT])I?)?B?", text.strip().upper())
    size = int(float(match[1]) * 1024 ** " KMGT".index(match[2] or " ")) if match else 0
    if size == 0:
        raise RecipeError(f"{text!r} is not a size. Write a positive number and a unit, such as 512M or 4G.")
    return size


def _control_groups(controller: str) -> Iterator[Path]:
    """This process's cgroups (v1 or v2) and their ancestors, since a limit on any of them holds."""
    try:
        memberships = _MEMBERSHIP.read_text().splitlines()
    except OSError:
        return
    for membership in memberships:
        _, controllers, name = membership.split(":", 2)
        if not controllers or controller in controllers.split(","):
            group = Path(name.lstrip("/"))
            yield from (_CGROUPS / controllers / level for level in (group, *group.parents))


def _numbers(*files: Path) -> list[int]:
    """The whole numbers in these files; none if a file is absent or says `max`."""
    try:
        return [int(word) for file in files for word in file.read_text().split()]
    except OSError, ValueError:
        return []
