"""Moses' n-best lists."""

from collections.abc import Iterator

from smtnmt import _core
from smtnmt.smt.decoder import PhraseModel


def nbest_lines(lists: list[list[_core.Translation]], first_id: int, model: PhraseModel) -> Iterator[str]:
    """Lines like `0 ||| text ||| LM0= -6.2 ... ||| total`. As in Moses, features that are not tuned have no column."""
    shares = model.by_feature(range(len(model.weights)))
    template = " ".join(
        " ".join([feature.name.replace("{", "{{").replace("}", "}}") + "=", *(f"{{{k}:.6g}}" for k in columns)])
        for feature, columns in (*shares[1:], shares[0])
        if feature.tuned and columns
    )
    for sentence, translations in enumerate(lists, first_id):
        for found in translations:
            yield f"{sentence} ||| {found.text} ||| {template.format(*found.features)} ||| {found.score:.7g}\n"
