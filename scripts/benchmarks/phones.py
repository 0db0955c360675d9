"""espeak-ng's phone error against a lexicon of `word TAB phones` lines, such as WikiPron's."""

import argparse
import unicodedata
from pathlib import Path

from sacrebleu.metrics.lib_ter import BeamEditDistance

from smtnmt.text.phonemes import Transcriber, read_lexicon

# Spellings of one sound on which the two sources merely disagree.
NOTATION = {
    "cs": str.maketrans({"ɛ": "e", "ɪ": "i", "ɦ": "h", "ʔ": None, "ɡ": "g", "ʊ": "u"}),
    "pl": str.maketrans({"ɘ": "ɨ", "ʂ": "ʃ", "ʐ": "ʒ", "ɡ": "g", "ʲ": "j"}),
}


def symbols(phones: str, notation: dict[int, str | None]) -> list[str]:
    """The phone symbols of a transcription, without ties and diacritics."""
    return [
        sign for sign in unicodedata.normalize("NFD", phones).translate(notation) if not unicodedata.combining(sign)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language")
    parser.add_argument("lexicon", type=Path)
    arguments = parser.parse_args()
    lexicon = {word: phones for word, phones in read_lexicon(arguments.lexicon).items() if word.isalpha()}
    spoken = Transcriber({}, arguments.language).forward(list(lexicon))
    for name, notation in ("as written", {}), ("in one notation", NOTATION.get(arguments.language, {})):
        pairs = [(symbols(a, notation), symbols(b, notation)) for a, b in zip(spoken, lexicon.values(), strict=True)]
        errors = sum(BeamEditDistance(right)(ours)[0] for ours, right in pairs if ours != right)
        print(f"{len(pairs):,} words, {name}: {100 * errors / sum(len(right) for _, right in pairs):.1f}% of symbols")


if __name__ == "__main__":
    main()
