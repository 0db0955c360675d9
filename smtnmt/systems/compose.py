"""Whole systems: trained, packed into a model folder, and scored."""

import json
import os
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from smtnmt.base.files import read_batches, read_lines, write_lines
from smtnmt.engine import Context, Input, Output, Step
from smtnmt.smt.lm import KENLM_VERSION
from smtnmt.smt.moses.installed import Installed
from smtnmt.systems import manifest
from smtnmt.systems.data import Data
from smtnmt.systems.model import Model
from smtnmt.systems.moses_engine import train_with_moses
from smtnmt.systems.options import SystemOptions
from smtnmt.systems.phrase_based import train_phrase_based
from smtnmt.systems.text import prepare_text

COPY = "copy"


@dataclass(frozen=True)
class System:
    translations: Mapping[str, Output]  # By test set.
    scores: Mapping[str, Output]
    model: Output | None = None
    details: Mapping[str, Output] = field(default_factory=dict)  # JSON files, by their key in `results.json`.


def copy_system(data: Data) -> System:
    """The source, untranslated: the floor that any system for related languages must beat."""
    return System(*_evaluate(COPY, partial(Translate, model=None), data))


def trained_system(name: str, data: Data, options: SystemOptions, installed: Installed) -> System:
    text = prepare_text(data, options.text)
    parts, translator = (
        train_with_moses(name, text, options, installed)
        if options.engine == "moses"
        else (train_phrase_based(name, text, options), None)
    )
    pairs = {f"train.{corpus}": pair for corpus, pair in data.given.train.items()} | {"tune": data.tune}
    raw = {f"{role}.{side}": getattr(pair, side) for role, pair in pairs.items() for side in ("source", "target")}
    model = PackModel(
        label=f"{name}: pack model",
        languages=(data.given.source, data.given.target),
        pipelines=(text.source_pipeline, text.target_pipeline),
        table=parts.table,
        language_model=parts.language_model,
        features=parts.features,
        options=options,
        data=raw | {f"mono.{corpus}": mono for corpus, mono in data.given.mono.items()},
    ).output()
    details = {"audit": text.audit, "tuning_bleu": parts.curve} | (
        {"expansion": text.expansion} if text.expansion else {}
    )
    return System(*_evaluate(name, translator or partial(Translate, model=model), data), model, details)


def _evaluate(name: str, translator: Callable[..., Step], data: Data) -> tuple[dict[str, Output], dict[str, Output]]:
    translations, scores = {}, {}
    for test, pair in data.scored.items():
        step = translator(label=f"{name}: translate {test}", text=pair.source)
        translations[test] = step.output("text")
        scores[test] = Score(
            label=f"{name}: score {test}", hypotheses=translations[test], reference=pair.target
        ).output("scores.json")
    return translations, scores


@dataclass(frozen=True, kw_only=True, eq=False)
class PackModel(Step):
    libraries = ("smtnmt",)

    languages: tuple[str, str]
    pipelines: tuple[Input, Input]
    table: Input
    language_model: Input
    features: Input
    options: SystemOptions
    data: Mapping[str, Input]

    def run(self, context: Context) -> None:
        from importlib.metadata import version

        out = context.out
        for pipeline, name in zip(self.pipelines, (manifest.SOURCE_PIPELINE, manifest.TARGET_PIPELINE), strict=True):
            shutil.copytree(context.path(pipeline), out / name)
        _link_or_copy(context.path(self.table), out / manifest.PHRASE_TABLE)
        _link_or_copy(context.path(self.language_model), out / manifest.LANGUAGE_MODEL)
        files = sorted(path for path in out.rglob("*") if path.is_file())
        manifest.Manifest(
            source=self.languages[0],
            target=self.languages[1],
            recipe=self.options,
            features=json.loads(context.path(self.features).read_bytes()),
            data={role: manifest.Fingerprint.of(context.path(text)) for role, text in self.data.items()},
            libraries={library: version(library) for library in self.libraries} | {"kenlm": KENLM_VERSION},
            files={path.relative_to(out).as_posix(): manifest.Fingerprint.of(path) for path in files},
        ).write(out)


def _link_or_copy(stored: Path, new: Path) -> None:
    """Stored files never change, so within the store a link is as good as a copy."""
    try:
        os.link(stored, new)
    except OSError:
        shutil.copyfile(stored, new)


@dataclass(frozen=True, kw_only=True, eq=False)
class Translate(Step):
    """Without a model it copies the text."""

    threaded = True

    model: Input | None
    text: Input

    def memory(self, input_bytes: int) -> int:
        return (256 << 20) + input_bytes  # The model is mapped, and may all be touched.

    def run(self, context: Context) -> None:
        batches = read_batches(context.path(self.text))
        if self.model is not None:
            batches = map(Model(context.path(self.model), context.resources.threads).translate, batches)
        write_lines(context.out / "text", (line for batch in batches for line in batch))


@dataclass(frozen=True, kw_only=True, eq=False)
class Score(Step):
    libraries = ("sacrebleu",)

    hypotheses: Input
    reference: Input

    def run(self, context: Context) -> None:
        from smtnmt.evaluation.comparison import Comparison
        from smtnmt.evaluation.suspicions import about_text

        hypotheses, references = (list(read_lines(context.path(text))) for text in (self.hypotheses, self.reference))
        for message in about_text(references):
            context.warn(f"in the reference, {message}")
        [scores] = Comparison({"": hypotheses}, [references]).scores().values()
        (context.out / "scores.json").write_text(json.dumps(scores))
