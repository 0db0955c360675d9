"""The part of the graph that trains a phrase-based translator on the user's own Moses."""

from collections.abc import Callable
from functools import partial

from smtnmt.engine import Input, Step
from smtnmt.experiment.graph.language_models import language_model_of
from smtnmt.experiment.graph.text import PreparedText
from smtnmt.model.options import SystemOptions
from smtnmt.smt.model_files import LANGUAGE_MODEL, PHRASE_TABLE
from smtnmt.smt.moses.installed import FAST_ALIGN_PROGRAMS, MOSES_PROGRAMS, Installed
from smtnmt.steps.moses import ConvertTables, Decoding, FastAlign, MosesExtract, MosesTranslate, MosesTune, Programs
from smtnmt.steps.smt import FEATURES, Align


def train_with_moses(
    name: str, text: PreparedText, options: SystemOptions, installed: Installed
) -> tuple[dict[str, Input], Step, Callable[..., Step]]:
    """Moses' tables as the files of an ordinary model folder, the step that tunes, and the one that translates."""
    assert installed.moses is not None
    programs = Programs.of(installed.moses, MOSES_PROGRAMS)
    aligner: Callable[..., Step] = Align
    if installed.fast_align:
        aligner = partial(FastAlign, programs=Programs.of(installed.fast_align, FAST_ALIGN_PROGRAMS))
    links = aligner(label=f"{name}: align", corpus=text.train, options=options.align).output("links")
    tables = MosesExtract(
        label=f"{name}: train-model.perl", moses=programs, corpus=text.train, links=links, options=options.phrases
    ).output()
    language_model = language_model_of(name, text, options.lm)
    decoding = Decoding(programs, tables, language_model, options.lm.order, options.search, options.moses.pop_limit)
    tuning = MosesTune(
        label=f"{name}: mert-moses.pl", decoding=decoding, corpus=text.tune, options=options.tuning, seed=options.seed
    )
    table = ConvertTables(label=f"{name}: convert tables", tables=tables).output("table")
    files: dict[str, Input] = {PHRASE_TABLE: table, LANGUAGE_MODEL: language_model}
    pipelines = text.source_pipeline, text.target_pipeline
    translator = partial(MosesTranslate, decoding=decoding, features=tuning.output(FEATURES), pipelines=pipelines)
    return files, tuning, translator
