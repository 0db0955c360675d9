"""From recipe files to a folder of results."""

import json
import os
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from smtnmt.base.errors import RecipeError
from smtnmt.base.files import write_lines
from smtnmt.base.machine import Resources
from smtnmt.corpus.audit import findings
from smtnmt.engine import Output, PlannedStep, Reporter, Results, Store, plan, publish, run_steps, stderr_reporter
from smtnmt.engine.step import in_order, upstream
from smtnmt.evaluate.table import format_audit
from smtnmt.recipe.data_file import DataFile
from smtnmt.recipe.loading import load_settings
from smtnmt.recipe.schema import HELD_OUT_FOLDER, Paper, Recipe
from smtnmt.smt.moses.installed import Installed
from smtnmt.smt.native import require_programs
from smtnmt.systems.cleaning import clean_text
from smtnmt.systems.compose import COPY, System, copy_system, trained_system
from smtnmt.systems.data import Data
from smtnmt.systems.options import SystemOptions
from smtnmt.systems.sources import ReadFiles

RESULTS_FORMAT = 1

_INSIDE_SYSTEM = re.compile(r"systems\.([^.=]+)\.")

AnyPath = str | os.PathLike[str]


@dataclass(frozen=True)
class Job:
    """One recipe, checked and expanded into steps."""

    name: str
    out: Path
    data: Data
    systems: Mapping[str, System]
    paper: Paper | None

    def plan(self, store: Store, resources: Resources) -> list[PlannedStep]:
        for step in self._local_reads():
            if not plan([step], store)[0].cached:
                with resources.workspace() as folder:
                    step.check(folder)
        return plan(self._targets(), store)

    def execute(self, store: Store, resources: Resources, quiet: bool = False) -> dict[str, Any]:
        reporter = Reporter if quiet else stderr_reporter
        self.out.mkdir(parents=True, exist_ok=True)
        run_steps(self._local_reads(), store, resources)  # In silence, so that a faulty file gives one message.
        audited = run_steps(self._audits(), store, resources, reporter())
        for text in dict.fromkeys(audited.path(audit).read_bytes() for audit in self._audits() if not quiet):
            audit = json.loads(text)
            print("", format_audit(audit), "", *findings(audit), sep="\n", file=sys.stderr)
        results = run_steps(self._targets(), store, resources, reporter())
        for name, output in self._files().items():
            publish(results.path(output), self.out / name)
        summary = self._summary(results)
        with resources.workspace() as folder:
            write_lines(draft := folder / "results.json", [json.dumps(summary, indent=1, ensure_ascii=False)])
            if not (self.out / draft.name).is_file() or (self.out / draft.name).read_bytes() != draft.read_bytes():
                publish(draft, self.out / draft.name)
        return summary

    def _local_reads(self) -> list[ReadFiles]:
        return [step for step in in_order(self._targets()) if isinstance(step, ReadFiles) and not upstream(step)]

    def _audits(self) -> list[Output]:
        return [system.details["audit"] for system in self.systems.values() if system.details]

    def _targets(self) -> list[Output]:
        scores = [scores for system in self.systems.values() for scores in system.scores.values()]
        details = [detail for system in self.systems.values() for detail in system.details.values()]
        return [*scores, *details, *self._files().values()]

    def _files(self) -> dict[str, Output]:
        given = self.data.given
        files: dict[str, Output] = {}
        for name, system in self.systems.items():
            files |= {f"{name}/{test}.{given.target}": text for test, text in system.translations.items()}
            files |= {f"{name}/model": system.model} if system.model else {}
        for test, pair in self.data.scored.items():
            if test not in given.tests:
                files[f"{HELD_OUT_FOLDER}/{test}.{given.source}"] = pair.source
                files[f"{HELD_OUT_FOLDER}/{test}.{given.target}"] = pair.target
        return files

    def _summary(self, results: Results) -> dict[str, Any]:
        def load(outputs: Mapping[str, Output]) -> dict[str, Any]:
            return {name: json.loads(results.path(output).read_bytes()) for name, output in outputs.items()}

        given = self.data.given
        summary = {"format": RESULTS_FORMAT, "recipe": self.name, "source": given.source, "target": given.target}
        systems = {
            name: {"scores": load(system.scores), **load(system.details)} for name, system in self.systems.items()
        }
        paper = {"paper": self.paper.model_dump() | {"same_data": given.name == self.paper.data}} if self.paper else {}
        return summary | {"systems": systems} | paper


def check_data(path: Path, store: Store, resources: Resources) -> Any:
    """The audit that a run with the default settings makes."""
    defaults = SystemOptions()
    audit = clean_text(load_settings(path, DataFile).given().complete(defaults.seed), defaults.text).audit
    return json.loads(run_steps([audit], store, resources, stderr_reporter()).path(audit).read_bytes())


def _load_recipe(path: Path, overrides: Sequence[str]) -> Recipe:
    inherit = "systems", tuple(SystemOptions.model_fields)
    # A setting of a misspelt system would otherwise add that system.
    inside = {found[1]: text for text in overrides if (found := _INSIDE_SYSTEM.match(text))}
    if inside:
        known = load_settings(
            path, Recipe, [text for text in overrides if not _INSIDE_SYSTEM.match(text)], inherit=inherit
        ).systems
        for name in inside.keys() - known.keys():
            raise RecipeError(f"--set {inside[name]}: {path} has no system {name}. Choose among: {', '.join(known)}.")
    return load_settings(path, Recipe, overrides, inherit=inherit)


def prepare(
    recipes: Sequence[Path],
    data: Path | None,
    overrides: Sequence[str],
    only: Sequence[str],
    out: Path | None,
    installed: Installed,
    tmp: Path,
) -> list[Job]:
    """Checks all recipes, their data files and the programs that they need. Runs nothing."""
    loaded = {path: _load_recipe(path, overrides) for path in recipes}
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
        systems = {COPY: copy_system(complete)}
        for name, options in recipe.systems.items():
            if name in only or not only:
                if options.engine == "moses":
                    installed.require(options.align, tmp)
                systems[name] = trained_system(name, complete, options, installed)
        folder = out if out and len(loaded) == 1 else (out or Path("runs")) / path.stem
        jobs.append(Job(path.stem, folder, complete, systems, recipe.paper))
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
    moses: AnyPath | None = None,
    fast_align: AnyPath | None = None,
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
    installed = Installed(path(moses), path(fast_align))
    [job] = prepare([Path(recipe)], path(data), overrides, systems, path(out), installed, resources.tmp)
    return job.execute(Store(path(cache)), resources, quiet)
