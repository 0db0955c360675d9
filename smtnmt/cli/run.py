"""`smtnmt run`: trains and scores the systems of recipes."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from smtnmt.base.machine import Resources
from smtnmt.cli.shared import PATH, cache_option, complete_recipes, marian_option, resource_options, write_out

_SIZES = click.Choice(["smoke", "cpu", "paper"])
_EXECUTORS = click.Choice(["local", "slurm"])


@click.command("run")
@click.argument("recipes", nargs=-1, required=True, type=PATH, metavar="RECIPE...", shell_complete=complete_recipes)
@click.option("--data", type=PATH, metavar="DATA.yaml", help="The corpora.  [default: the recipe's]")
@click.option("--size", type=_SIZES, default="cpu", show_default=True, help="Of networks and their training.")
@click.option("--set", "overrides", multiple=True, metavar="KEY=VALUE", help="Change a setting, as in lm.order=4.")
@click.option("--only", multiple=True, metavar="SYSTEM", help="Train just this system of the recipe.")
@click.option("--out", type=PATH, metavar="DIR", help="Folder for the results.  [default: runs/<recipe name>]")
@cache_option
@click.option("--moses", type=PATH, metavar="DIR", help="Your Moses, for --set engine=moses.")
@click.option("--fast-align", type=PATH, metavar="DIR", help="Your fast_align and atools, for the same.")
@marian_option
@click.option("--executor", type=_EXECUTORS, default="local", show_default=True, help="Where steps run.")
@click.option("--site", type=PATH, metavar="SITE.yaml", help="The cluster's partition, account, time and GPUs.")
@click.option(
    "--gpus-per-training", type=click.IntRange(1), default=1, show_default=True, metavar="N", help="On this machine."
)
@click.option("--dry-run", is_flag=True, help="Say what would run and why, and stop.")
@resource_options
def command(
    recipes: tuple[Path, ...], gpus_per_training: int, dry_run: bool, resources: Resources, **options: Any
) -> None:
    """Train and score the systems of a recipe: a file, or a shipped one's name such as cs-pl-pbsmt.

    Finished steps are cached, so a run that was stopped goes on from where it was.
    """
    from smtnmt.evaluation.run_tables import format_scores
    from smtnmt.experiment.curves.tables import format_study
    from smtnmt.experiment.run import Request

    request = Request(replace(resources, gpus_per_training=gpus_per_training), quiet=False, **options)
    failed = False
    for job in request.jobs(recipes):
        if len(recipes) > 1:
            write_out([f"# {job.name}"])
        if dry_run:
            write_out(
                f"cached  {step.label}" if step.cached else f"to run  {step.label}: {step.reason}"
                for step in job.plan(request.execution)
            )
        else:
            results = job.execute(request.execution)
            failed |= bool(results.get("failures"))
            write_out([format_study(results) if "curves" in results else format_scores(results)])
            click.echo(f"Models, translations, results.json and report.html are in {job.out}", err=True)
    sys.exit(1 if failed else 0)
