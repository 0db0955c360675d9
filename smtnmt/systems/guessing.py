"""The steps that learn to translate unknown words."""

import json
from dataclasses import dataclass

from smtnmt.base.files import read_blocks
from smtnmt.engine import Context, Input, Step
from smtnmt.smt.guessing.copying import learn_copying
from smtnmt.smt.guessing.guesser import COPYING, INFLECTION, LEXICON, SPELLER
from smtnmt.smt.guessing.inflection import learn_inflection
from smtnmt.smt.guessing.lexicon import Lexicon, is_ordinary, learn_lexicon
from smtnmt.smt.guessing.speller import LEAST_COGNATES, train_speller
from smtnmt.smt.options import GuessingOptions
from smtnmt.systems.data import Parallel
from smtnmt.systems.language_models import KenLMStep


def guessing_files(
    name: str, corpus: Parallel, links: Input, texts: tuple[Input, ...], options: GuessingOptions, seed: int
) -> dict[str, Input]:
    """By their names in a model folder. `texts` are all those of the target language."""
    if not options.enabled:
        return {}
    words = LearnLexicon(label=f"{name}: collect linked words", corpus=corpus, links=links)
    lexicon = words.output(LEXICON)
    files: dict[str, Input] = {LEXICON: lexicon, COPYING: words.output(COPYING)}
    if options.inflection:
        files[INFLECTION] = LearnInflection(label=f"{name}: learn inflection", lexicon=lexicon).output(INFLECTION)
    if options.spelling:
        files[SPELLER] = TrainSpeller(label=f"{name}: learn spelling", lexicon=lexicon, texts=texts, seed=seed).output()
    return files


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
        from smtnmt.smt.guessing.cognates import mine_cognates

        pairs = mine_cognates(Lexicon.load(context.path(self.lexicon)))
        if len(pairs) < LEAST_COGNATES:
            context.warn(f"the corpus has only {len(pairs)} cognates, so no word will be respelt")
        words: set[str] = set()
        for text in self.texts:
            for block in read_blocks(context.path(text)):
                words.update(block.split())
        ordinary = {word.lower() for word in words if is_ordinary(word)}
        train_speller(pairs, ordinary, context.out, self.seed, context.resources)
