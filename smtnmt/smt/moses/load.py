"""Turns a Moses user's phrase-based `moses.ini` into a model, or names what in it is not supported."""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from pydantic import ValidationError

from smtnmt import _core
from smtnmt.base.errors import ModelError
from smtnmt.base.machine import Resources
from smtnmt.smt.decoder.features import Feature, FeatureSet, Kind
from smtnmt.smt.decoder.model import REORDERING_TYPES, PhraseModel, reordering_columns
from smtnmt.smt.lm import kenlm
from smtnmt.smt.moses.ini import FeatureLine, Ini
from smtnmt.smt.moses.tables import open_tables
from smtnmt.smt.options import SearchOptions

_FACTORS = {"factor", "input-factor", "output-factor"}
_PENALTIES = Kind.DISTORTION, Kind.WORD_PENALTY, Kind.PHRASE_PENALTY, Kind.UNKNOWN_WORD_PENALTY
_ARGUMENTS: dict[str, set[str]] = {
    Kind.TABLE: {"path", "num-features", "table-limit", "cache-size", *_FACTORS},
    Kind.REORDERING: {"path", "num-features", "type", *_FACTORS},
    Kind.LANGUAGE_MODEL: {"path", "order", "lazyken", "load", *_FACTORS},
    **{kind: set() for kind in _PENALTIES},
}
_FIXED_SECTIONS = {
    "input-factors": ["0"],
    "output-factors": ["0"],
    "mapping": ["0 T 0", "T 0"],
    "inputtype": ["0"],
    "drop-unknown": ["0", "false"],
    "max-phrase-length": ["20"],
}
# Sections that the command line can override, with Moses' defaults.
_SEARCH_DEFAULTS = {
    "search-algorithm": 0,
    "stack": 200,
    "cube-pruning-pop-limit": 1000,
    "distortion-limit": -1,
    "beam-threshold": 1e-5,
}
_OTHER_SECTIONS = {"feature", "weight", "threads", "verbose", "v", "cube-pruning-lazy-scoring"}

# A stack this many times smaller than a pop limit finds translations that score at least as well.
_POPS_FOR_A_HYPOTHESIS = 10


def load_model(ini: Ini, resources: Resources) -> PhraseModel:
    """Loads the model that an ini describes. The whole ini is checked before any table is read."""
    _check_support(ini)
    if not _entries(ini, Kind.TABLE) or not (languages := _entries(ini, Kind.LANGUAGE_MODEL)):
        raise ModelError(f"{ini.path}: [feature] needs a PhraseDictionaryMemory and a KENLM line.")
    [table] = _entries(ini, Kind.TABLE)
    scores = table.line.parse_integer(table.argument("num-features"))
    if not 1 <= scores <= _core.MAX_SCORES:
        raise table.line.error(f"num-features must be from 1 to {_core.MAX_SCORES}.")
    reordering = next(iter(_entries(ini, Kind.REORDERING)), None)
    reordering_type = _reordering_type(reordering) if reordering else None
    sizes = {Kind.TABLE: scores, Kind.REORDERING: 1 + max(map(max, reordering_columns(reordering_type)))}
    sizes |= dict.fromkeys([Kind.LANGUAGE_MODEL, *_PENALTIES], 1)
    features = FeatureSet({kind: _features(ini, kind, sizes[kind]) for kind in Kind if kind in sizes})
    search = _search_options(ini, table)
    tables = table.file(), reordering.file() if reordering else None
    language_files = {language.name: language.file() for language in languages}
    with ThreadPoolExecutor(1) as pool:
        opening = {name: pool.submit(kenlm.open_any, path, resources) for name, path in language_files.items()}
        phrases = open_tables(*tables, features, resources.tmp)
        language_models = {name: future.result() for name, future in opening.items()}
    return PhraseModel(ini.path, phrases, language_models, reordering_type, features, search)


def _check_support(ini: Ini) -> None:
    for entry in ini.features:
        if entry.kind not in _ARGUMENTS:
            is_table = entry.kind.startswith(("PhraseDictionary", "ProbingPT"))
            advice = "Name its text table in a PhraseDictionaryMemory line" if is_table else "Remove it"
            raise entry.line.error(
                f"the feature {entry.kind} is not supported; these are: {', '.join(_ARGUMENTS)}. "
                f"{advice}, or use Moses."
            )
        for key, value in entry.arguments.items():
            if key not in {"tuneable", *_ARGUMENTS[entry.kind]} or (key in _FACTORS and value != "0"):
                raise entry.line.error(f"{key}={value} of {entry.kind} is not supported. Remove it, or use Moses.")
    for name, lines in ini.sections.items():
        if name in _FIXED_SECTIONS:
            allowed = _FIXED_SECTIONS[name]
            if len(lines) > 1 or any(" ".join(line.text.split()) not in allowed for line in lines):
                raise lines[-1].error(f"[{name}] is supported only as `{allowed[0]}`. Change it, or use Moses.")
        elif name not in _SEARCH_DEFAULTS and name not in _OTHER_SECTIONS:
            raise ini.headings[name].error(f"the section [{name}] is not supported. Remove it, or use Moses.")
    for name, (line, _) in ini.weights.items():
        if all(entry.name != name for entry in ini.features):
            raise line.error(f"no feature is named {name}. Check the spelling against [feature].")


def _entries(ini: Ini, kind: Kind) -> list[FeatureLine]:
    """The ini's feature lines of a kind. Only language models may be several."""
    entries = [entry for entry in ini.features if entry.kind == kind]
    if len(entries) > 1 and kind != Kind.LANGUAGE_MODEL:
        raise entries[1].line.error(f"a second {kind} is not supported. Keep one, or use Moses.")
    return entries


def _reordering_type(entry: FeatureLine) -> str:
    # `wbe` and `phrase` differ only in how the table was counted.
    parts = [part for part in entry.argument("type").split("-") if part not in ("wbe", "phrase", "allff")]
    if len(parts) == 2:
        parts.insert(1, "backward")
    if (name := "-".join(parts).replace("unidirectional", "backward")) not in REORDERING_TYPES:
        raise entry.line.error(
            f"LexicalReordering of type {entry.argument('type')} is not supported; these are: "
            f"{', '.join(REORDERING_TYPES)}."
        )
    return name


def _features(ini: Ini, kind: Kind, size: int) -> list[Feature]:
    """The features of a kind. The core needs every kind, so one that the ini lacks is there with weights of 0."""
    absent = Feature(f"absent {kind}", (0.0,) * size, tuned=False)
    return [_feature(ini, entry, size) for entry in _entries(ini, kind)] or [absent]


def _feature(ini: Ini, entry: FeatureLine, size: int) -> Feature:
    is_fixed = entry.kind == Kind.UNKNOWN_WORD_PENALTY  # Unless the ini says otherwise.
    tuned = entry.arguments.get("tuneable", "false" if is_fixed else "true").lower() in ("true", "1", "yes")
    if entry.name not in ini.weights:
        if is_fixed:
            return Feature(entry.name, (1.0,), tuned=False)
        raise entry.line.error(f"{entry.name} has no weights. Add a line `{entry.name}= ...` under [weight].")
    line, weights = ini.weights[entry.name]
    if len(weights) != size:
        raise line.error(f"{entry.name} has {len(weights)} weights, but needs {size}.")
    return Feature(entry.name, weights, tuned)


def _search_options(ini: Ini, table: FeatureLine) -> SearchOptions:
    written = {name: lines[0] for name, lines in ini.sections.items() if name in _SEARCH_DEFAULTS and lines}
    values: dict[str, Any] = _SEARCH_DEFAULTS | {name: line.parse_number(line.text) for name, line in written.items()}
    values |= ini.overrides
    if values["search-algorithm"] not in (0, 1):
        raise ModelError(
            f"{ini.path}: search algorithm {values['search-algorithm']:g} is not supported; 0 (stacks) and "
            "1 (cube pruning) are."
        )
    pops, threshold = values["cube-pruning-pop-limit"], values["beam-threshold"]
    try:
        return SearchOptions(
            stack_size=math.ceil(pops / _POPS_FOR_A_HYPOTHESIS) if values["search-algorithm"] else values["stack"],
            beam_width=None if values["search-algorithm"] else -math.log(threshold) if threshold > 0 else 1e30,
            distortion_limit=max(values["distortion-limit"], -1),
            table_limit=table.line.parse_integer(table.arguments.get("table-limit", "20")),
        )
    except ValidationError as error:
        fault = error.errors()[0]
        setting = str(fault["loc"][0]).replace("_", " ")
        raise ModelError(f"{ini.path}: the {setting} comes to {fault['input']}. {fault['msg']}.") from None
