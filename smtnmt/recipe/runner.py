"""From recipe files to a folder of results."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from smtnmt.base.errors import RecipeError
from smtnmt.base.files import AnyPath
from smtnmt.base.machine import Resources
from smtnmt.engine import Store, run_steps, stderr_reporter
from smtnmt.nmt.marian import find_program
from smtnmt.recipe.building import Builder
from smtnmt.recipe.data_file import DataFile
from smtnmt.recipe.job import Job
from smtnmt.recipe.loading import DEFAULT_SIZE, load_settings
from smtnmt.recipe.schema import load_recipe
from smtnmt.smt.moses.installed import Installed
from smtnmt.smt.native import require_programs
from smtnmt.systems.cleaning import clean_text
from smtnmt.systems.compose import COPY, Tools, copy_system
from smtnmt.systems.options import SystemOptions


def check_data(path: Path, store: Store, resources: Resources) -> Any:
    """The audit that a run with the default settings makes."""
    defaults = SystemOptions()
    audit = clean_text(load_settings(path, DataFile).given().complete(defaults.seed), defaults.text).audit
    return json.loads(run_steps([audit], store, resources, stderr_reporter()).path(audit).read_bytes())


def find_tools(moses: Path | None, fast_align: Path | None, marian: Path | None) -> Tools:
    return Tools(Installed(moses, fast_align), find_program(marian) if marian else None)


def prepare(
    recipes: Sequence[Path],
    data: Path | None,
    size: str,
    overrides: Sequence[str],
    only: Sequence[str],
    out: Path | None,
    tools: Tools,
    tmp: Path,
) -> list[Job]:
    """Checks all recipes, their data files and the programs that they need. Runs nothing."""
    loaded = {path: load_recipe(path, overrides, size) for path in recipes}
    known = list(dict.fromkeys(name for recipe, variants in loaded.values() for name in (*recipe.systems, *variants)))
    if unknown := [name for name in only if name not in (*known, COPY)]:
        raise RecipeError(f"--only {unknown[0]}: there is no such system. Choose among: {', '.join(known)}.")
    if len({path.stem for path in loaded}) < len(loaded):
        raise RecipeError("Two recipes have the same name, and would share a folder of results. Rename one.")
    require_programs()
    jobs = []
    for path, (recipe, variants) in loaded.items():
        if (data_path := data or recipe.data) is None:
            raise RecipeError(f"{path} names no data file. Give one with --data.")
        complete = load_settings(data_path, DataFile).given().complete(recipe.seed)
        builder = Builder(variants, recipe.seeds, complete, tools, tmp)
        chosen = {
            name: variant
            for name, variant in variants.items()
            if (name in only or variant.base in only if only else variant.base not in recipe.helpers)
        }
        systems = {COPY: {recipe.seed: copy_system(complete)}} | {name: builder.by_seed(name) for name in chosen}
        folder = out if out and len(loaded) == 1 else (out or Path("runs")) / path.stem
        jobs.append(Job(path.stem, size, folder, complete, systems, chosen, recipe.paper))
    return jobs


def run(
    recipe: AnyPath,
    *,
    data: AnyPath | None = None,
    size: str = DEFAULT_SIZE,
    set: Mapping[str, object] | Sequence[str] = (),
    only: Sequence[str] = (),
    out: AnyPath | None = None,
    cache: AnyPath | None = None,
    tmp: AnyPath | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    moses: AnyPath | None = None,
    fast_align: AnyPath | None = None,
    marian: AnyPath | None = None,
    quiet: bool = False,
) -> dict[str, Any]:
    """Does what `smtnmt run` does, and returns the content of `results.json`.

    `set` is `{"lm.order": 4}` or `["lm.order=4"]`. A user's mistake raises `SmtnmtError`.
    """

    def path(given: AnyPath | None) -> Path | None:
        return None if given is None else Path(given)

    if isinstance(set, Mapping):
        set = [f"{key}={json.dumps(value, default=os.fspath)}" for key, value in set.items()]
    overrides, systems = ([given] if isinstance(given, str) else given for given in (set, only))
    resources = Resources.resolve(threads, memory, path(tmp))
    tools = find_tools(path(moses), path(fast_align), path(marian))
    [job] = prepare([Path(recipe)], path(data), size, overrides, systems, path(out), tools, resources.tmp)
    return job.execute(Store(path(cache)), resources, quiet)
