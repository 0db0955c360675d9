"""Runs smtnmt, Moses and fast_align one after the other on the same data, and prints how they compare.

Run it on an idle machine. Figures are kept in WORK/figures.json, so `--stage` can repeat one stage alone.
"""

import json
import os
import shutil
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

import click
from measure import SMTNMT, Cost, measure, measure_call, output_of
from sacrebleu.metrics import BLEU

from smtnmt.base.files import read_lines, write_lines
from smtnmt.base.machine import Resources, available_cores
from smtnmt.engine import Store
from smtnmt.model import manifest
from smtnmt.smt import model_files
from smtnmt.smt.decoder.features import default_features
from smtnmt.smt.model_files import LANGUAGE_MODEL
from smtnmt.smt.moses import installed
from smtnmt.smt.moses.export import ini_lines
from smtnmt.smt.moses.tables import PHRASE_TABLE, REORDERING_TABLE
from smtnmt.smt.options import AlignOptions, PhraseOptions, SearchOptions

RECIPE = Path(__file__).resolve().parents[2] / "recipes" / "cs-pl-pbsmt.yaml"
POP_LIMITS = (100, 400, 1000)
CURVES = {"smtnmt": (20, 50, 100, 200, 400, 1000, 2000), "Moses2": (25, 50, 100, 200, 400, 1000)}
STAGES = ("recipe", "moses-recipe", "alignment", "tables", "tuning", "decoding", "start")
FOLDER = click.Path(path_type=Path, resolve_path=True)


class Benchmark:
    """The stages of the comparison, each a method that returns its figures.

    The later ones take their text and models from the two recipes' caches.
    """

    def __init__(self, data: Path, moses: Path, fast_align: Path, threads: int) -> None:
        self.data, self.moses, self.fast_align, self.threads = data, moses, fast_align, threads
        self.model = Path("moses/out/pbsmt/model")

    def _run(self, name: str) -> list[object]:
        places = ["--data", self.data, "--cache", f"{name}/cache", "--out", f"{name}/out"]
        return [*SMTNMT, "run", RECIPE, *places, "--threads", self.threads]

    def _whole(self, name: str, *flags: object) -> dict[str, Any]:
        shutil.rmtree(name, ignore_errors=True)
        cost = measure(*self._run(name), *flags)
        scores = json.loads(Path(name, "out/results.json").read_bytes())["systems"]["pbsmt"]["scores"]
        return {"cost": cost, "bleu": {test: score["bleu"] for test, score in scores.items()}}

    def _result(self, kind: str, label: str = "") -> Path:
        store = Store("moses/cache")
        record = next(record for record in store.records(kind) if label in record.label)
        return store.result(record.description.key).absolute()

    def _corpus(self) -> tuple[Path, Path]:
        return self._result("JoinCorpora") / "train.source", self._result("JoinCorpora") / "train.target"

    def _peer(self, function: Any, *arguments: object) -> Cost:
        with TemporaryDirectory() as tmp:
            return measure_call(lambda: function(*arguments, Resources.resolve(self.threads, tmp=tmp)))

    def _ini(self, name: str, tuned: bool, moses2: bool = False) -> Path:
        """Writes an ini of Moses' tables and, if `tuned`, its weights, in each decoder's fastest form."""
        described = manifest.read_manifest(self.model)
        features = default_features(reordering=True)
        if tuned:
            features = features.with_stored(described.features)
        text = "\n".join(ini_lines(features, SearchOptions(), described.recipe.lm.order))
        table = f"path={self.model / model_files.PHRASE_TABLE}"
        changes = {
            "PhraseDictionaryMemory": "ProbingPT" if moses2 else "PhraseDictionaryMemory",
            f"path={PHRASE_TABLE}": "path=probing" if moses2 else table,
            f"path={REORDERING_TABLE}": "property-index=0" if moses2 else table,
            f"path={LANGUAGE_MODEL}": f"path={self.model / model_files.LANGUAGE_MODEL}",
        }
        for old, new in changes.items():
            text = text.replace(old, new)
        write_lines(Path(name), [text])
        return Path(name)

    def _binarise(self, tables: Path) -> Cost:
        """Makes Moses2's binary table. Only Moses' own program is timed, and not the merging of the two tables."""
        lines = zip(read_lines(tables / PHRASE_TABLE), read_lines(tables / REORDERING_TABLE), strict=True)
        write_lines(Path("merged"), (f"{pair} {{{{LexRO {row.split('||| ')[2].strip()}}}}}" for pair, row in lines))
        shutil.rmtree("probing", ignore_errors=True)
        sizes = ["--num-scores", 4, "--num-lex-scores", 6, "--log-prob"]
        return measure(self.moses / "bin/CreateProbingPT", *sizes, "--input-pt", "merged", "--output-dir", "probing")

    def recipe(self) -> dict[str, Any]:
        return self._whole("smtnmt")

    def moses_recipe(self) -> dict[str, Any]:
        return self._whole("moses", "--set", "engine=moses", "--moses", self.moses, "--fast-align", self.fast_align)

    def alignment(self) -> dict[str, Any]:
        ours, theirs = Path("smtnmt.links"), Path("fast_align.links")
        costs = {
            "ours": measure(*SMTNMT, "align", *self._corpus(), "--threads", self.threads, stdout=ours),
            "peer": self._peer(installed.align, self.fast_align, self._corpus(), theirs, AlignOptions()),
        }
        a, b = (
            {(k, link) for k, line in enumerate(read_lines(path)) for link in line.split()} for path in (ours, theirs)
        )
        return costs | {"agreement": 2 * len(a & b) / (len(a) + len(b))}

    def tables(self) -> dict[str, Any]:
        links, folder = self._result("FastAlign") / "links", Path("moses-tables")
        folder.mkdir(exist_ok=True)
        extract = [*SMTNMT, "extract", *self._corpus(), links, "--threads", self.threads]
        return {
            "ours": measure(*extract, "--out", "table.bin"),
            "ours_text": measure(*extract, "--moses-out", "smtnmt-tables"),
            "peer_text": self._peer(installed.extract, self.moses, self._corpus(), links, folder, PhraseOptions()),
            "peer_binarise": self._binarise(folder),
            "entries": [sum(1 for _ in read_lines(path / PHRASE_TABLE)) for path in (Path("smtnmt-tables"), folder)],
        }

    def tuning(self) -> dict[str, Any]:
        """Times tuning from the same tables and weights. Moses' time is that of the step in its recipe."""
        languages = manifest.read_manifest(self.model)
        source, reference = (
            self._result("ApplyLearned", f" tune.{code}") / "text" for code in (languages.source, languages.target)
        )
        flags = ["-threads", self.threads, "-s", SearchOptions().stack_size]
        cost = measure(
            *SMTNMT, "tune", "-f", self._ini("start.ini", False), source, reference, "--out", "tuned.ini", *flags
        )
        [step] = Store("moses/cache").records("MosesTune")
        outputs = [
            output_of(*SMTNMT, "decode", "-f", ini, stdin=source) for ini in ("tuned.ini", self._ini("peer.ini", True))
        ]
        bleu = [
            BLEU(tokenize="none", force=True).corpus_score(lines, [list(read_lines(reference))]).score
            for lines in outputs
        ]
        return {"ours": cost, "peer": Cost(step.seconds, step.peak_memory / 2**20), "bleu": bleu}

    def decoding(self) -> dict[str, Any]:
        """Times decoding on one thread, with the time for an empty input taken off."""
        self._binarise(self._result("MosesExtract"))
        test = list(json.loads(Path("moses/out/results.json").read_bytes())["systems"]["copy"]["scores"])[1]
        raw = Path("moses/out/copy", f"{test}.{manifest.read_manifest(self.model).target}")
        write_lines(text := Path("input"), filter(None, output_of(*SMTNMT, "tokenize", self.model, stdin=raw)))
        commands = {
            "smtnmt": [*SMTNMT, "decode", "-f", self._ini("peer.ini", True)],
            "Moses2": [self.moses / "bin/moses2", "-f", self._ini("moses2.ini", True, moses2=True)],
        }

        def point(name: str, limit: int, threads: int = 1) -> dict[str, Any]:
            command = [*commands[name], "-threads", threads, "-search-algorithm", 1, "-cube-pruning-pop-limit", limit]
            loading = measure(*command, repeats=2)
            if name == "smtnmt":
                cost = measure(*command, stdin=text, repeats=2)
                scores = [line.split()[-1] for line in output_of(*command, "-n-best-list", "-", 1, stdin=text)]
            else:
                cost = measure(*command, "-output-hypo-score", "true", stdin=text, stdout=Path("output"), repeats=2)
                scores = [line.split()[0] for line in read_lines(Path("output"))]
            return {
                "limit": limit,
                "cost": Cost(cost.seconds - loading.seconds, cost.megabytes),
                "score": mean(map(float, scores)),
            }

        figures: dict[str, Any] = {name: [point(name, limit) for limit in limits] for name, limits in CURVES.items()}
        return figures | {
            "two_threads": point("smtnmt", POP_LIMITS[-1], threads=2),
            "tokens": len(text.read_text().split()),
        }

    def start(self) -> dict[str, Any]:
        write_lines(sentence := Path("sentence"), [next(read_lines(self._result("SplitDev") / "devtest.source"))])
        return {
            "Load a model and translate a sentence": measure(
                *SMTNMT, "translate", "smtnmt/out/pbsmt/model", stdin=sentence, repeats=3
            ),
            "`smtnmt --help`": measure(*SMTNMT, "--help", repeats=3),
            "A fully cached run": measure(*self._run("smtnmt"), repeats=3),
        }


@click.command(help=__doc__)
@click.argument("data", type=FOLDER)
@click.argument("work", type=FOLDER)
@click.option("--moses", type=FOLDER, required=True, help="With bin/moses2 and bin/CreateProbingPT.")
@click.option("--fast-align", type=FOLDER, required=True)
@click.option("--threads", type=int, default=available_cores())
@click.option("--stage", "stages", type=click.Choice(STAGES), multiple=True, default=STAGES)
def main(data: Path, work: Path, moses: Path, fast_align: Path, threads: int, stages: tuple[str, ...]) -> None:
    from report import comparison

    kept = work / "figures.json"
    if not kept.exists() and work.exists() and any(work.iterdir()):
        raise click.UsageError(f"{work} holds other files. Name a new folder.")
    work.mkdir(parents=True, exist_ok=True)
    os.chdir(work)
    figures = json.loads(kept.read_bytes()) if kept.exists() else {}
    benchmark = Benchmark(data, moses, fast_align, threads)
    for stage in stages:
        click.echo(f"Measuring: {stage}", err=True)
        write_lines(kept, [json.dumps(figures)])
        # A job's peak memory is at least its parent's, so each stage starts from a small one.
        with ProcessPoolExecutor(1, get_context("fork")) as pool:
            figures[stage] = pool.submit(getattr(benchmark, stage.replace("-", "_"))).result()
    write_lines(kept, [json.dumps(figures)])
    click.echo(comparison(json.loads(kept.read_bytes()), POP_LIMITS))


if __name__ == "__main__":
    main()
