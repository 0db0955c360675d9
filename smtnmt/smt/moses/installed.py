"""Drives a Moses and a fast_align that the user has built. Only their own programs do any work here."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from smtnmt.base.errors import ToolError
from smtnmt.base.files import read_lines, write_lines
from smtnmt.base.machine import Resources
from smtnmt.base.programs import run_program
from smtnmt.corpus.parallel import FilePair, count_lines, read_pairs
from smtnmt.smt.moses.tables import PHRASE_TABLE, REORDERING_TABLE
from smtnmt.smt.options import AlignOptions, PhraseOptions, TuningOptions

TRAINER, TUNER, DECODER = "scripts/training/train-model.perl", "scripts/training/mert-moses.pl", "bin/moses"
_CALLED_BY_SCRIPTS = "extract", "score", "consolidate", "lexical-reordering-score", "mert", "extractor"
MOSES_PROGRAMS = TRAINER, TUNER, DECODER, *(f"bin/{name}" for name in _CALLED_BY_SCRIPTS)
FAST_ALIGN_PROGRAMS = ("fast_align", "atools")


@dataclass(frozen=True)
class Installed:
    """The folders that the user named: Moses' root, and the one that holds `fast_align` and `atools`."""

    moses: Path | None = None
    fast_align: Path | None = None

    def require(self, align: AlignOptions, tmp: Path) -> None:
        """Raises a ToolError that names whatever is missing or unusable, before anything runs."""
        if self.moses is None:
            raise ToolError("engine=moses needs a Moses that you have built. Name its folder with --moses DIR.")
        wanted = [self.moses / name for name in MOSES_PROGRAMS]
        wanted += [self.fast_align / name for name in FAST_ALIGN_PROGRAMS] if self.fast_align else []
        if missing := [str(path) for path in wanted if not (path.is_file() and os.access(path, os.X_OK))]:
            raise ToolError(
                f"These programs are missing or not executable: {', '.join(missing)}. "
                "Build them by their makers' instructions, and name the folders as third_party/README.md says."
            )
        if not shutil.which("perl"):
            raise ToolError("perl is not on the PATH, and Moses' scripts need it. Install it.")
        if self.fast_align and align.heuristic == "grow":
            raise ToolError(f"atools has no heuristic {align.heuristic}. Choose another, or drop --fast-align.")
        for folder in self.moses.resolve(), tmp.resolve():
            if not re.fullmatch(r"[\w./+-]+", str(folder), re.ASCII):
                raise ToolError(
                    f"Moses' scripts put paths into shell commands, so they cannot work with {folder}. "
                    "Use folders of letters, digits, dots and hyphens for --moses and --tmp."
                )


def _require_lines(program: Path, output: Path, expected: int) -> None:
    if (found := count_lines(output)) != expected:
        raise ToolError(f"{program} wrote {found:,} lines for {expected:,}. Check that it was built whole.")


def _link(work: Path, files: dict[str, Path]) -> None:
    """Links the files into `work`, since Moses' scripts want certain names, and paths that are safe in a shell."""
    for name, path in files.items():
        (work / name).symlink_to(path.absolute())


def align(folder: Path, corpus: FilePair, out: Path, options: AlignOptions, resources: Resources) -> None:
    """Aligns in both directions with the `fast_align` in `folder`, and symmetrises with its `atools`."""
    work, aligner = resources.tmp, folder / "fast_align"
    write_lines(work / "pairs", map(" ||| ".join, read_pairs(*corpus)))
    flags = ["-d", "-v", "-I", options.iterations + 1, "-q", options.null_probability, "-T", options.tension]
    flags += ["-a", options.alpha, "-i", work / "pairs"]
    if options.learn_tension:
        flags.append("-o")
    environment = {"OMP_NUM_THREADS": str(resources.threads)}
    for name, direction in {"forward": [], "reverse": ["-r"]}.items():
        run_program([aligner, *map(str, flags), *direction], stdout=work / name, env=environment)
    command = "intersect" if options.heuristic == "intersection" else options.heuristic
    run_program([folder / "atools", "-i", work / "forward", "-j", work / "reverse", "-c", command], stdout=out)
    _require_lines(aligner, out, count_lines(corpus[0]))


def extract(root: Path, corpus: FilePair, links: Path, out: Path, options: PhraseOptions, resources: Resources) -> None:
    """Runs steps 4 to 7 of `train-model.perl`, which leave the two text tables in `out`."""
    work, threads = resources.tmp, str(resources.threads)
    (work / "model").mkdir()
    _link(work, {"corpus.f": corpus[0], "corpus.e": corpus[1], "aligned.links": links})
    flags: list[str | Path] = ["--root-dir", work, "--corpus", work / "corpus", "--f", "f", "--e", "e"]
    flags += ["--alignment-file", work / "aligned", "--alignment", "links", "--first-step", "4", "--last-step", "7"]
    flags += ["--max-phrase-length", str(options.max_length), "--cores", threads, "--sort-parallel", threads]
    flags += ["--sort-buffer-size", f"{max(1, resources.memory // (4 * resources.threads) >> 20)}M"]
    if resources.threads > 1:
        flags.append("--parallel")
    if options.smoothing == "good-turing":
        flags.append("--score-options=--GoodTuring")
    if options.reordering != "none":
        flags += ["--reordering", options.reordering]
    run_program([root.resolve() / TRAINER, *flags], cwd=work)
    shutil.move(work / "model" / PHRASE_TABLE, out / PHRASE_TABLE)
    if options.reordering != "none":
        shutil.move(work / "model" / f"reordering-table.wbe-{options.reordering}.gz", out / REORDERING_TABLE)


@dataclass(frozen=True)
class MosesModel:
    """What `moses` needs: the lines of an ini, and the files by the names that it gives them."""

    ini: list[str]
    files: dict[str, Path]
    pop_limit: int

    def lay_out(self, work: Path) -> Path:
        """Puts the ini and links to its files into `work`, and returns the ini."""
        _link(work, self.files)
        write_lines(work / "moses.ini", (line.replace(" path=", f" path={work}/") for line in self.ini))
        return work / "moses.ini"

    def flags(self, threads: int) -> list[str]:
        """The flags of `moses` for cube pruning on so many threads."""
        return ["-threads", str(threads), "-search-algorithm", "1", "-cube-pruning-pop-limit", str(self.pop_limit)]


def tune(
    root: Path, model: MosesModel, corpus: FilePair, options: TuningOptions, seed: int, resources: Resources
) -> Path:
    """Runs `mert-moses.pl`, and returns the ini of the round that decoded best."""
    work, root = resources.tmp, root.resolve()
    ini = model.lay_out(work)
    if not options.rounds:
        return ini
    _link(work, {"source": corpus[0], "reference": corpus[1]})
    flags: list[str | Path] = [work / "source", work / "reference", root / DECODER, ini, "--mertdir", root / "bin"]
    flags += ["--working-dir", work / "mert", "--threads", str(resources.threads), "--return-best-dev"]
    flags += ["--maximum-iterations", str(options.rounds), "--nbest", str(options.nbest)]
    flags += ["--random-restarts", str(options.restarts), f"--mertargs=-r {seed}"]
    flags += [f"--decoder-flags={' '.join(model.flags(resources.threads))} -v 0"]
    run_program([root / TUNER, *flags], cwd=work)
    return work / "mert" / "moses.ini"


def decode(root: Path, model: MosesModel, lines: list[str], resources: Resources) -> list[str]:
    """Translates tokenised lines with `moses`."""
    work = resources.tmp
    write_lines(work / "input", lines)
    command: list[str | Path] = [root / DECODER, "-f", model.lay_out(work), *model.flags(resources.threads), "-v", "0"]
    run_program(command, stdin=work / "input", stdout=work / "output")
    _require_lines(root / DECODER, work / "output", len(lines))
    return [line.strip() for line in read_lines(work / "output")]
