"""The steps that learn to translate unknown words."""

import json
from dataclasses import dataclass

from smtnmt.base.files import read_blocks
from smtnmt.engine import Context, Input, Step
from smtnmt.smt.oov.copying import learn_copying
from smtnmt.smt.oov.guesser import COPYING, INFLECTION, LEXICON
from smtnmt.smt.oov.inflection import learn_inflection
from smtnmt.smt.oov.lexicon import Lexicon, is_ordinary, learn_lexicon
from smtnmt.smt.oov.transliteration import LEAST_COGNATES, train_speller
from smtnmt.steps.data import Parallel
from smtnmt.steps.lm import KenLMStep


@dataclass(frozen=True, kw_only=True, eq=False)
class LearnLexicon(Step):
    version = 2
    corpus: Parallel
    links: Input

    def memory(self, input_bytes: int) -> int:
        return (256 << 20) + 4 * input_bytes

    def run(self, context: Context) -> None:
        lexicon = learn_lexicon(*self.corpus.paths(context), context.path(self.links), context.resources)
        lexicon.save(context.out / LEXICON)
        (context.out / COPYING).write_text(json.dumps(learn_copying(lexicon), ensure_ascii=False), encoding="utf-8")


@dataclass(frozen=True, kw_only=True, eq=False)
class LearnInflection(Step):
    version = 2
    lexicon: Input

    def memory(self, input_bytes: int) -> int:
        return 1 << 30

    def run(self, context: Context) -> None:
        learn_inflection(Lexicon.load(context.path(self.lexicon))).save(context.out / INFLECTION)


@dataclass(frozen=True, kw_only=True, eq=False)
class TrainSpeller(KenLMStep):
    version = 2
    threaded = True
    libraries = ("scipy",)

    lexicon: Input
    texts: tuple[Input, ...]
    seed: int

    def memory(self, input_bytes: int) -> int:
        return 1 << 30

    def run(self, context: Context) -> None:
        from smtnmt.smt.oov.cognates import mine_cognates

        pairs = mine_cognates(Lexicon.load(context.path(self.lexicon)))
        if len(pairs) < LEAST_COGNATES:
            context.warn(f"the corpus has only {len(pairs)} cognates, so no word will be respelt")
        words: set[str] = set()
        for text in self.texts:
            for block in read_blocks(context.path(text)):
                words.update(block.split())
        ordinary = {word.lower() for word in words if is_ordinary(word)}
        train_speller(pairs, ordinary, context.out, self.seed, context.resources)
