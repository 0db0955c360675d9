"""The CPU time and memory in which one core trains a transformer of size `cpu`, and the BLEU that it then has."""

import argparse
import resource
import tempfile
from pathlib import Path

from smtnmt import format_results
from smtnmt.base.machine import Resources
from smtnmt.experiment.run import Request
from smtnmt.nmt.options import TRAINERS
from smtnmt.recipe.schema import load_recipe
from smtnmt.recipe.shipped import find_recipe
from smtnmt.steps.nmt import TrainNetwork

RECIPE = Path("cs-pl-transformer")
ONE_NETWORK = "neural={models: 1, right_to_left: 0, back_translation: 0}"


def cpu_minutes() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (usage.ru_utime + usage.ru_stime) / 60


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path, help="a folder for the caches and the models")
    parser.add_argument("--trainer", choices=TRAINERS, action="append", help="by default each in turn")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--share", type=float, default=1, help="time only this share of the updates, and score nothing")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    for trainer in arguments.trainer or TRAINERS:
        settings = [ONE_NETWORK, f"neural.trainer={trainer}", *arguments.set]
        updates = load_recipe(find_recipe(RECIPE), settings)[1]["transformer"].options.training.updates
        settings.append(f"training.updates={round(updates * arguments.share)}")
        folder = Path(tempfile.mkdtemp(prefix=f"{trainer}-", dir=arguments.work))
        places = {"data": arguments.data, "out": folder / "out", "cache": folder / "cache"}
        unused = dict.fromkeys(["site", "moses", "fast_align", "marian"])
        request = Request(Resources.resolve(1), "cpu", settings, ["transformer"], "local", False, **places, **unused)
        [job] = request.jobs([RECIPE])
        [training] = (step for step in job.steps if isinstance(step, TrainNetwork))
        request.execution.build([training.corpus, training.validation])  # Word alignment, though, is timed.
        before = cpu_minutes()
        peak = request.execution.build([training]).report(training).peak_memory
        minutes = (cpu_minutes() - before) / arguments.share
        print(f"{trainer}: {minutes:.1f} CPU minutes for {updates:,} updates, {peak >> 20:,} MB", flush=True)
        if arguments.share == 1:
            print(format_results(job.execute(request.execution)))


if __name__ == "__main__":
    main()
