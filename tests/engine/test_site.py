"""What a site file may say, and what reaches Slurm's commands, for which scripts stand in."""

import os
import pickle

import pytest
from command import write
from engine.toy_steps import Join

from smtnmt.base.errors import RecipeError
from smtnmt.engine import Store
from smtnmt.engine.site import Site
from smtnmt.engine.slurm import Slurm
from smtnmt.experiment.execution import load_site
from smtnmt.steps.sources import Download


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        *((f'{name}: "a\\necho b"', "one line") for name in ("partition", "gpu_partition", "account", "gpu_type")),
        ('sbatch: {qos: "a\\rb"}', "one line"),
        ('sbatch: {"qos\\necho": a}', "not the name of an option"),
        ("sbatch: {parsable: true}", "could not follow"),
        ("sbatch: {clusters: 'a,b'}", "one cluster"),
    ],
)
def test_what_would_break_a_job_is_refused(tmp_path, line, cause):
    with pytest.raises(RecipeError, match=cause):
        load_site("slurm", write(tmp_path / "site.yaml", [line]))


@pytest.mark.parametrize("option", ["clusters", "--clusters", "-M"])
def test_jobs_are_followed_on_the_cluster_that_they_went_to(tmp_path, monkeypatch, option):
    pytest.importorskip("submitit")
    scripts = {
        "sbatch": "grep -q -e --clusters=far $1 && echo Submitted batch job 7 on cluster far",
        "squeue": "[ $1 = --clusters=far ] && echo 'CLUSTER: far' && echo 7 None",
        "scancel": f"echo $@ > '{tmp_path}/cancelled'",
        "srun": "",
    }
    for name, script in scripts.items():
        write(tmp_path / name, ["#!/bin/sh", script]).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    slurm, step = Slurm(Site(sbatch={option: "far"}), Store(tmp_path / "cache")), Join()
    assert slurm.submit([step], [step]) == "7" and slurm.queued() == {"7": ""}
    slurm.cancel(["7"])
    assert (tmp_path / "cancelled").read_text() == "--clusters=far 7\n"


def test_a_job_on_the_disk_holds_no_secret():
    step = Download(url="https://me:SECRET@host.invalid/a?token=SECRET", sha256="0")
    assert b"SECRET" not in pickle.dumps(step) and pickle.loads(pickle.dumps(step)).lineage == step.lineage
