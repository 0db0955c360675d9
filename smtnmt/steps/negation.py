"""The step that learns which words negate."""

from itertools import islice

from smtnmt.corpus.parallel import count_lines, read_pairs
from smtnmt.engine import Context, Step
from smtnmt.smt.negation import NEGATION, learn_negation
from smtnmt.steps.data import Parallel

_MOST_PAIRS = 200_000


class LearnNegation(Step):
    """Learns which words negate, from a sample that is spread evenly over a tokenised corpus."""

    base_megabytes = 512

    corpus: Parallel
    languages: tuple[str, str]

    def run(self, context: Context) -> None:
        paths = self.corpus.paths(context)
        sample = islice(read_pairs(*paths), 0, None, 1 + count_lines(paths[0]) // _MOST_PAIRS)
        learn_negation(sample, self.languages).save(context.out / NEGATION)
