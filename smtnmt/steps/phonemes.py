"""The steps that write text in IPA, and tag the training pairs of a multiway network."""

from collections import Counter
from collections.abc import Mapping

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import read_lines, write_lines
from smtnmt.engine import Context, Input, Step
from smtnmt.steps.data import Parallel, pair_paths
from smtnmt.steps.text import batches_of
from smtnmt.text.phonemes import Transcriber, read_lexicon
from smtnmt.text.pipeline import Pipeline

_LEAST_COVERAGE, _GOOD_COVERAGE = 0.1, 0.95


class Transcribe(Step):
    """Learns a transform into IPA from espeak-ng."""

    libraries = ("espeakng-loader",)

    texts: tuple[Input, ...]
    voice: str

    def run(self, context: Context) -> None:
        Pipeline([Transcriber.learn(batches_of(context, self.texts), self.voice)]).save(context.out)


class ReadLexicon(Step):
    """Makes a transform into IPA from the user's pronunciation lexicon."""

    version = 2

    lexicon: Input
    texts: tuple[Input, ...]

    def run(self, context: Context) -> None:
        lexicon = read_lexicon(path := context.path(self.lexicon))
        batches = (" ".join(batch).lower().split() for batch in batches_of(context, self.texts))
        found = Counter(word in lexicon for batch in batches for word in batch if word.isalpha())
        share = found[True] / max(1, found.total())
        message = f"{path} has {share:.0%} of the training text's words"
        if share < _LEAST_COVERAGE:
            raise CorpusError(f"{message}. Check that each line has a word of this language, a tab, and its phones.")
        if share < _GOOD_COVERAGE:
            context.warn(f"{message}; the others keep their spelling")
        Pipeline([Transcriber(lexicon, None)]).save(context.out)


class TagPairs(Step):
    """Joins corpora into one, with tags before each source line that say which it came from."""

    corpora: Mapping[str, Parallel]  # By their tags.

    def run(self, context: Context) -> None:
        source, target = pair_paths(context.out, "")
        corpora = {tags: corpus.paths(context) for tags, corpus in self.corpora.items()}
        write_lines(source, (f"{tags} {line}" for tags, (side, _) in corpora.items() for line in read_lines(side)))
        write_lines(target, (line for _, side in corpora.values() for line in read_lines(side)))
