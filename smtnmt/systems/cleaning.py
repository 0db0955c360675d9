"""The steps that tokenise, clean and audit the raw text."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from smtnmt.base.files import read_batches
from smtnmt.corpus.audit import audit_corpus, audit_overlap
from smtnmt.corpus.cleaning import clean
from smtnmt.engine import Context, Input, Output, Step
from smtnmt.systems.data import Data, Parallel
from smtnmt.systems.options import TextOptions, TokeniserName
from smtnmt.systems.sources import SIDES
from smtnmt.text.moses import MosesTokeniser
from smtnmt.text.normalise import Normaliser
from smtnmt.text.pipeline import Pipeline
from smtnmt.text.tokenise import Tokeniser

TEXT = "text"
# No corpus can have these names. The second is the tuning set as it may be trained on.
TUNE, RETRAIN = "/tune", "/retrain"


@dataclass(frozen=True)
class CleanText:
    """Tokenised text by side and name. Monolingual texts are named `mono/NAME`, and the tuning set as above."""

    languages: tuple[str, str]
    source: Mapping[str, Output]
    target: Mapping[str, Output]
    audit: Output | None  # JSON: `corpora` and `sets`, each by name.


def clean_text(data: Data, options: TextOptions) -> CleanText:
    given = data.given
    languages = given.source, given.target

    def tokenised(name: str, *texts: Output) -> tuple[Output, ...]:
        return tuple(
            tokenise(name, text, language, options.tokeniser)
            for text, language in zip(texts, languages[-len(texts) :], strict=True)
        )

    corpora = {name: tokenised(name, pair.source, pair.target) for name, pair in given.train.items()}
    corpora |= {f"mono/{name}": tokenised(f"mono/{name}", text) for name, text in given.mono.items()}
    raw_sets = {"dev": data.dev, **{f"test/{name}": pair for name, pair in data.tests.items()}}
    sets = {name: tokenised(name, pair.source, pair.target) for name, pair in raw_sets.items()}
    # Sets that were drawn from the training corpora must leave them, whatever the setting.
    drawn = tuple(name for name in sets if not (given.dev if name == "dev" else given.tests))
    unseen = [sides for name, sides in sets.items() if options.drop_held_out or name in drawn]
    cleaned = {
        name: Clean(
            label=f"clean {name}",
            sides=sides,
            held_out=tuple(tuple(pair[side] for pair in unseen) for side in range(-len(sides), 0)),
            max_tokens=options.max_tokens if len(sides) == 2 else None,
        )
        for name, sides in corpora.items()
    }
    audit = Audit(
        label="audit",
        languages=languages,
        corpora=corpora,
        sets=sets,
        drawn=drawn,
        skipped=given.skipped,
        kept=tuple(cleaned[name].output("source") for name in given.train),
        reports={name: step.output("report.json") for name, step in cleaned.items()},
    )
    tune = Parallel(*tokenised("tune", data.tune.source, data.tune.target))
    scored = (Parallel(*tokenised(name, pair.source, pair.target)) for name, pair in data.scored.items())
    source, target = tuning_texts(tune, list(scored), options.max_tokens)
    return CleanText(
        languages,
        {name: cleaned[name].output("source") for name in given.train} | source,
        {name: step.output("target") for name, step in cleaned.items()} | target,
        audit.output("audit.json"),
    )


def tuning_texts(
    tune: Parallel, scored: Sequence[Parallel], max_tokens: int
) -> tuple[dict[str, Output], dict[str, Output]]:
    """Each side's entries for a `CleanText`. All texts are tokenised."""
    held_out = tuple(pair.source for pair in scored), tuple(pair.target for pair in scored)
    kept = Parallel.of(
        Clean(label="clean tune", sides=(tune.source, tune.target), held_out=held_out, max_tokens=max_tokens)
    )
    return {TUNE: tune.source, RETRAIN: kept.source}, {TUNE: tune.target, RETRAIN: kept.target}


def tokenise(name: str, text: Input, language: str, tokeniser: TokeniserName) -> Output:
    return Tokenise(label=f"tokenise {name}.{language}", text=text, language=language, tokeniser=tokeniser).output(TEXT)


def tokenising(language: str, tokeniser: TokeniserName) -> Pipeline:
    return Pipeline([Normaliser(language), MosesTokeniser(language) if tokeniser == "moses" else Tokeniser(language)])


def write_forward(pipeline: Pipeline, text: Path, out: Path) -> None:
    with out.open("wb") as file:
        file.writelines(("\n".join(pipeline.forward(lines)) + "\n").encode() for lines in read_batches(text))


@dataclass(frozen=True, kw_only=True, eq=False)
class Tokenise(Step):
    version = 2
    libraries = ("sacremoses",)

    text: Input
    language: str
    tokeniser: TokeniserName

    def run(self, context: Context) -> None:
        write_forward(tokenising(self.language, self.tokeniser), context.path(self.text), context.out / TEXT)


@dataclass(frozen=True, kw_only=True, eq=False)
class Clean(Step):
    """A row that is faulty on one side leaves all."""

    sides: tuple[Input, ...]
    held_out: tuple[tuple[Input, ...], ...]
    max_tokens: int | None
    names: tuple[str, ...] = SIDES  # Of the files to write. With fewer sides, the last ones.

    def run(self, context: Context) -> None:
        report = clean(
            [context.path(side) for side in self.sides],
            [context.out / name for name in self.names[-len(self.sides) :]],
            [[context.path(text) for text in texts] for texts in self.held_out],
            self.max_tokens,
        )
        (context.out / "report.json").write_text(json.dumps(report))


@dataclass(frozen=True, kw_only=True, eq=False)
class Audit(Step):
    version = 2
    libraries = ("py3langid",)

    languages: tuple[str, str]
    corpora: Mapping[str, tuple[Output, ...]]
    sets: Mapping[str, tuple[Output, ...]]
    drawn: tuple[str, ...]  # The sets that come from the corpora.
    kept: tuple[Input, ...]
    reports: Mapping[str, Input]
    skipped: Mapping[str, Input]

    def run(self, context: Context) -> None:
        corpora, sets = (
            {name: [context.path(side) for side in sides] for name, sides in group.items()}
            for group in (self.corpora, self.sets)
        )
        overlaps = audit_overlap(
            [sides[0] for sides in corpora.values() if len(sides) == 2],
            [sides[-1] for sides in corpora.values()],
            map(context.path, self.kept),
            {name: (source, target) for name, (source, target) in sets.items()},
        )
        for name in self.drawn:
            overlaps[name]["in_training"] = 0
        reports, skipped = (
            {name: json.loads(context.path(file).read_bytes()) for name, file in files.items()}
            for files in (self.reports, self.skipped)
        )

        def describe(texts: dict[str, list[Path]], known: Mapping[str, Any]) -> dict[str, Any]:
            return {
                name: {**audit_corpus(sides, self.languages), **known[name], "skipped": skipped.get(name, {})}
                for name, sides in texts.items()
            }

        audit = {"corpora": describe(corpora, reports), "sets": describe(sets, overlaps)}
        (context.out / "audit.json").write_text(json.dumps(audit))
