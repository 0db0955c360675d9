"""`smtnmt doctor`: says what is installed, and what recipes still need."""

from pathlib import Path

import click

from smtnmt.base.machine import Resources
from smtnmt.cli.shared import PATH, cache_option, complete_recipes, marian_option, write_out


@click.command("doctor")
@click.argument("recipes", nargs=-1, type=PATH, metavar="[RECIPE]...", shell_complete=complete_recipes)
@click.option("--moses", type=PATH, metavar="DIR", help="Your Moses, for recipes with `engine: moses`.")
@marian_option
@cache_option
def command(recipes: tuple[Path, ...], moses: Path | None, marian: Path | None, cache: Path | None) -> None:
    """Say what is installed, and what each recipe still needs. Without RECIPEs, look at the shipped ones."""
    from smtnmt.engine import Store
    from smtnmt.evaluation.run_tables import aligned
    from smtnmt.experiment.doctor import inventory, needs_of
    from smtnmt.experiment.run import find_tools
    from smtnmt.recipe.shipped import shipped_names

    tools, store, resources = find_tools(moses, None, marian), Store(cache), Resources.resolve()
    write_out([aligned(list(map(list, inventory(tools, store, resources).items())), labels=2), ""])
    for recipe in recipes or map(Path, shipped_names()):
        needs, downloads = needs_of(recipe, tools, store, resources)
        ready = "ready; its own data is downloaded on first use" if downloads else "ready"
        write_out([f"{recipe}: {'not ready' if needs else ready}", *(f"  {need}" for need in needs)])
