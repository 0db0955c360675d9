"""The schema of a site file, which says how to ask one cluster for jobs."""

import re
from contextlib import suppress
from typing import Annotated

from pydantic import AfterValidator, Field

from smtnmt.base.errors import RecipeError
from smtnmt.base.machine import parse_size
from smtnmt.base.settings import OneOrMore, Settings

_UNTRACKABLE = ("array", "parsable", "quiet", "test-only", "wait", "wrap")


def _size(text: str) -> str:
    size = f"{text}M" if text.isdecimal() else text  # A bare number is in megabytes, as for Slurm.
    with suppress(RecipeError):
        if parse_size(size) >= 1 << 20:
            return size
    raise ValueError("write a size with its unit, such as 16G")


def _time(text: str) -> str:
    if not re.fullmatch(r"(\d+-)?\d+(:\d+){0,2}|UNLIMITED|INFINITE", text):
        raise ValueError("write it as Slurm does, such as 90 for minutes, 4:00:00, or 2-00:00:00")
    return text


def _one_line(text: str) -> str:
    """Refuses line breaks: a value goes into an `#SBATCH` line of a script, and a second line would be run."""
    if not text.isprintable():
        raise ValueError("write it on one line, without control characters")
    return text


def _options(written: dict[str, str]) -> dict[str, str]:
    """Normalises the names of sbatch's options, and refuses those with which jobs could not be followed."""
    options = {}
    for flag, value in written.items():
        name = "clusters" if flag.lstrip("-") in ("M", "cluster") else flag.lstrip("-")
        if not re.fullmatch(r"[\w-]+", name):
            raise ValueError(f"{flag!r} is not the name of an option. Write each as in `qos: long`")
        if name.replace("_", "-") in _UNTRACKABLE and value != "false":
            raise ValueError(f"with `{name}`, smtnmt could not follow its jobs. Leave it out")
        if name == "clusters" and ("," in value or value == "all"):
            raise ValueError("name one cluster in `clusters`, since jobs on several may have the same id")
        options[name] = _one_line(value)
    return options


_Time = Annotated[str, AfterValidator(_time)]
_Line = Annotated[str, AfterValidator(_one_line)]


class Site(Settings):
    """The settings of a site file."""

    partition: _Line | None = Field(None, description="The partition of all jobs. By default, the cluster's.")
    gpu_partition: _Line | None = Field(None, description="The partition of jobs with GPUs, if it is another.")
    account: _Line | None = Field(None, description="The account to charge.")
    time: _Time = Field("4:00:00", description="A job's limit, as Slurm writes it. A job that meets it is sent again.")
    gpus: int = Field(0, ge=0, description="GPUs for each job that trains or runs networks.")
    gpu_type: _Line | None = Field(None, description="The GPUs' type in the cluster's words, such as `a100`.")
    cpus: int = Field(2, ge=1, description="Cores for each job.")
    memory: Annotated[str, AfterValidator(_size)] = Field("8G", description="Memory for each job.")
    max_jobs: int = Field(20, ge=1, description="Most jobs in the queue at once, running ones included.")
    steps_per_job: int = Field(200, ge=1, description="About so many short steps share a job.")
    restarts: int = Field(50, ge=0, description="How often a step's job may be pre-empted or time out.")
    setup: OneOrMore = Field((), description="Shell lines to run first, such as `module load cuda`.")
    sbatch: Annotated[dict[str, str], AfterValidator(_options)] = Field(
        {}, description="Further options of sbatch, such as `{qos: long, exclusive: true}`."
    )
