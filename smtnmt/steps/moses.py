"""The steps of a phrase-based system on the user's own Moses, with our text pipeline and language model."""

import json
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from smtnmt.base.files import read_lines, write_lines
from smtnmt.engine import Context, File, Input, Step, unkeyed
from smtnmt.model.pipelines import Pipelines
from smtnmt.smt.decoder.features import Feature, FeatureSet, default_features
from smtnmt.smt.model_files import LANGUAGE_MODEL
from smtnmt.smt.moses import installed as moses
from smtnmt.smt.moses.export import ini_lines
from smtnmt.smt.moses.ini import read_ini
from smtnmt.smt.moses.installed import MosesModel
from smtnmt.smt.moses.tables import PHRASE_TABLE, REORDERING_TABLE, convert_tables
from smtnmt.smt.options import AlignOptions, PhraseOptions, SearchOptions, TuningOptions
from smtnmt.steps.data import Parallel
from smtnmt.steps.smt import write_tuning
from smtnmt.text.pipeline import Pipeline


@dataclass(frozen=True)
class Programs:
    """The user's build of Moses or fast_align. It counts in a key by its programs' content, and not by its place."""

    files: tuple[File, ...]
    folder: Path = unkeyed()

    @classmethod
    def of(cls, folder: Path, names: tuple[str, ...]) -> Programs:
        return cls(tuple(File(folder / name) for name in names), folder.absolute())


@dataclass(frozen=True)
class Decoding:
    """All that Moses decodes with, apart from the weights."""

    moses: Programs
    tables: Input
    language_model: Input
    order: int
    search: SearchOptions
    pop_limit: int

    def starting_features(self, context: Context) -> FeatureSet:
        return default_features((context.path(self.tables) / REORDERING_TABLE).exists())

    def model(self, context: Context, features: FeatureSet) -> MosesModel:
        files = {file.name: file for file in context.path(self.tables).iterdir()}
        files[LANGUAGE_MODEL] = context.path(self.language_model)
        return MosesModel(ini_lines(features, self.search, self.order), files, self.pop_limit)


class _OutsideStep(Step):
    """A step that runs the user's own programs."""

    base_megabytes, bytes_per_input_byte = 1024, 20
    threaded = True


class FastAlign(_OutsideStep):
    """Aligns a corpus with fast_align and atools, and writes `links`."""

    programs: Programs
    corpus: Parallel
    options: AlignOptions

    def run(self, context: Context) -> None:
        files = self.corpus.paths(context), context.out / "links"
        moses.align(self.programs.folder, *files, self.options, context.resources)


class MosesExtract(_OutsideStep):
    """Makes Moses' text tables with `train-model.perl`."""

    moses: Programs
    corpus: Parallel
    links: Input
    options: PhraseOptions

    def run(self, context: Context) -> None:
        files = self.corpus.paths(context), context.path(self.links), context.out
        moses.extract(self.moses.folder, *files, self.options, context.resources)


class MosesTune(_OutsideStep):
    """Tunes the weights with `mert-moses.pl`."""

    decoding: Decoding
    corpus: Parallel
    options: TuningOptions
    seed: int

    def run(self, context: Context) -> None:
        features = self.decoding.starting_features(context)
        model, root = self.decoding.model(context, features), self.decoding.moses.folder
        ini = moses.tune(root, model, self.corpus.paths(context), self.options, self.seed, context.resources)
        weights = {name: values for name, (_, values) in read_ini(ini).weights.items()}
        write_tuning(context.out, features.with_weights(weights), [])


class ConvertTables(Step):
    """Converts Moses' text tables to the binary `table` of a model folder."""

    bytes_per_input_byte = 6

    tables: Input

    def run(self, context: Context) -> None:
        phrases, reordering = (context.path(self.tables) / name for name in (PHRASE_TABLE, REORDERING_TABLE))
        features, out = default_features(reordering.exists()), context.out / "table"
        convert_tables(phrases, reordering if reordering.exists() else None, features, out, context.resources.tmp)


class MosesTranslate(_OutsideStep):
    """Translates raw text with `moses`, between our pipelines, and writes `text`."""

    decoding: Decoding
    features: Input
    pipelines: tuple[Input, Input]
    text: Input

    def run(self, context: Context) -> None:
        stored = [Feature(**fields) for fields in json.loads(context.path(self.features).read_bytes())]
        model = self.decoding.model(context, self.decoding.starting_features(context).with_stored(stored))
        decode = partial(moses.decode, self.decoding.moses.folder, model, resources=context.resources)
        source, target = (Pipeline.load(context.path(pipeline)) for pipeline in self.pipelines)
        lines = list(read_lines(context.path(self.text)))
        write_lines(context.out / "text", Pipelines(source, target).translate(lines, decode))
