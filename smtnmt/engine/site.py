"""What a site file may hold: how to ask one cluster for jobs."""

import re
from contextlib import suppress
from typing import Annotated

from pydantic import AfterValidator, Field

from smtnmt.base.errors import RecipeError
from smtnmt.base.machine import parse_size
from smtnmt.base.settings import OneOrMore, Settings


def _size(text: str) -> str:
    with suppress(RecipeError):
        if parse_size(size := text + "M" * text.isdecimal()) >= 1 << 20:  # A bare number is in megabytes, as for Slurm.
            return size
    raise ValueError("write a size with its unit, such as 16G")


def _time(text: str) -> str:
    if not re.fullmatch(r"(\d+-)?\d+(:\d+){0,2}|UNLIMITED|INFINITE", text):
        raise ValueError("write it as Slurm does, such as 90 for minutes, 4:00:00, or 2-00:00:00")
    return text


def _options(options: dict[str, str]) -> dict[str, str]:
    return {name.lstrip("-"): value for name, value in options.items()}


_Time = Annotated[str, AfterValidator(_time)]


class Site(Settings):
    partition: str | None = Field(None, description="For all jobs. The cluster's default, if there is none.")
    gpu_partition: str | None = Field(None, description="In its place, for jobs with GPUs.")
    account: str | None = Field(None, description="To charge.")
    time: _Time = Field("4:00:00", description="A job's limit, as Slurm writes it. A job that meets it is sent again.")
    gpus: int = Field(0, ge=0, description="For each job that trains or runs networks.")
    gpu_type: str | None = Field(None, description="As the cluster names it, such as `a100`.")
    cpus: int = Field(2, ge=1, description="For each job.")
    memory: Annotated[str, AfterValidator(_size)] = Field("8G", description="For each job.")
    max_jobs: int = Field(20, ge=1, description="Most jobs in the queue at once, running ones included.")
    steps_per_job: int = Field(200, ge=1, description="About so many short steps share a job.")
    restarts: int = Field(50, ge=0, description="How often a step's job may be pre-empted or time out.")
    setup: OneOrMore = Field((), description="Shell lines to run first, such as `module load cuda`.")
    sbatch: Annotated[dict[str, str], AfterValidator(_options)] = Field(
        {}, description="Further options of sbatch, such as `{qos: long, exclusive: true}`."
    )
