"""From recipe files to a folder of results."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from smtnmt.base.errors import RecipeError
from smtnmt.base.files import write_lines
from smtnmt.base.machine import Resources
from smtnmt.engine import Output, PlannedStep, Reporter, Results, Store, plan, publish, run_steps, stderr_reporter
from smtnmt.recipe.loading import load_settings
from smtnmt.recipe.schema import HELD_OUT_FOLDER, DataFile, Recipe
from smtnmt.smt.native import require_programs
from smtnmt.systems.compose import COPY, System, copy_system, trained_system
from smtnmt.systems.data import Data
from smtnmt.systems.options import SystemOptions

RESULTS_FORMAT = 1

AnyPath = str | os.PathLike[str]


@dataclass(frozen=True)
class Job:
    """One recipe, checked and expanded into steps."""

    name: str
    out: Path
    data: Data
    systems: Mapping[str, System]

    def plan(self, store: Store) -> list[PlannedStep]:
        checks = self.data.given.checks()
        for check in checks:
            if not plan([check], store)[0].cached:
                check.check()
        return plan(self._scores(), store)

    def execute(self, store: Store, resources: Resources, reporter: Callable[[], Reporter]) -> dict[str, Any]:
        self.out.mkdir(parents=True, exist_ok=True)
        run_steps(self.data.given.checks(), store, resources)
        results = run_steps(self._scores(), store, resources, reporter())
        for name, output in self._files().items():
            publish(results.path(output), self.out / name)
        summary = self._summary(results)
        write_lines(self.out / "results.json", [json.dumps(summary, indent=1, ensure_ascii=False)])
        return summary

    def _scores(self) -> list[Output]:
        return [scores for system in self.systems.values() for scores in system.scores.values()]

    def _files(self) -> dict[str, Output]:
        given = self.data.given
        files: dict[str, Output] = {}
        for name, system in self.systems.items():
            files |= {f"{name}/{test}.{given.target}": text for test, text in system.translations.items()}
            files |= {f"{name}/model": system.model} if system.model else {}
        for test, pair in self.data.scored.items():
            for language, text in (given.source, pair.source), (given.target, pair.target):
                if isinstance(text, Output):
                    files[f"{HELD_OUT_FOLDER}/{test}.{language}"] = text
        return files

    def _summary(self, results: Results) -> dict[str, Any]:
        systems: dict[str, Any] = {}
        for name, system in self.systems.items():
            scores = {test: json.loads(results.path(file).read_bytes()) for test, file in system.scores.items()}
            systems[name] = {"scores": scores}
            if system.tuning:
                systems[name]["tuning_bleu"] = json.loads(results.path(system.tuning).read_bytes())["bleu"]
        languages = {"source": self.data.given.source, "target": self.data.given.target}
        return {"format": RESULTS_FORMAT, "recipe": self.name, **languages, "systems": systems}


def prepare(
    recipes: Sequence[Path], data: Path | None, overrides: Sequence[str], only: Sequence[str], out: Path | None
) -> list[Job]:
    """Checks all recipes, their data files and the programs that they need. Runs nothing."""
    loaded = {
        path: load_settings(path, Recipe, overrides, inherit=("systems", tuple(SystemOptions.model_fields)))
        for path in recipes
    }
    known = list(dict.fromkeys(name for recipe in loaded.values() for name in recipe.systems))
    if unknown := [name for name in only if name not in (*known, COPY)]:
        raise RecipeError(f"--only {unknown[0]}: there is no such system. Choose among: {', '.join(known)}.")
    if len({path.stem for path in loaded}) < len(loaded):
        raise RecipeError("Two recipes have the same name, and would share a folder of results. Rename one.")
    require_programs()
    jobs = []
    for path, recipe in loaded.items():
        if (data_path := data or recipe.data) is None:
            raise RecipeError(f"{path} names no data file. Give one with --data.")
        complete = load_settings(data_path, DataFile).given().complete(recipe.seed)
        systems = {COPY: copy_system(complete)} | {
            name: trained_system(name, complete, options)
            for name, options in recipe.systems.items()
            if name in only or not only
        }
        folder = out if out and len(loaded) == 1 else (out or Path("runs")) / path.stem
        jobs.append(Job(path.stem, folder, complete, systems))
    return jobs


def run(
    recipe: AnyPath,
    *,
    data: AnyPath | None = None,
    set: Mapping[str, object] | Sequence[str] = (),
    only: Sequence[str] = (),
    out: AnyPath | None = None,
    cache: AnyPath | None = None,
    tmp: AnyPath | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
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
    [job] = prepare([Path(recipe)], path(data), overrides, systems, path(out))
    resources = Resources.resolve(threads, memory, path(tmp))
    return job.execute(Store(path(cache)), resources, Reporter if quiet else stderr_reporter)
