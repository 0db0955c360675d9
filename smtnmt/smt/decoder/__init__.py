"""The phrase-based decoder: a model's features, the loaded model, and the search over it."""

from smtnmt.smt.decoder.features import Feature
from smtnmt.smt.decoder.model import PhraseModel
from smtnmt.smt.decoder.search import Decoder

__all__ = ["Decoder", "Feature", "PhraseModel"]
