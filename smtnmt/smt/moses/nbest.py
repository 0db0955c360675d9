"""Moses' n-best lists."""

from collections.abc import Iterator

from smtnmt import _core
from smtnmt.smt.decoder.features import FeatureSet, Kind


def nbest_lines(lists: list[list[_core.Translation]], first_id: int, features: FeatureSet) -> Iterator[str]:
    """Formats n-best lists as lines like `0 ||| text ||| LM0= -6.2 ... ||| total`.

    As in Moses, features that are not tuned have no column.
    """
    # Moses prints the phrase table's scores last.
    listed = sorted((f for f in features if f.tuned and f.weights), key=lambda f: f in features[Kind.TABLE])
    fields = features.named(range(len(features.weights())))
    template = " ".join(
        " ".join([f.name.replace("{", "{{").replace("}", "}}") + "=", *(f"{{{k}:.6g}}" for k in fields[f.name])])
        for f in listed
    )
    for sentence, translations in enumerate(lists, first_id):
        for found in translations:
            yield f"{sentence} ||| {found.text} ||| {template.format(*found.features)} ||| {found.score:.7g}\n"
