"""The text of the multiway system: both languages as text and as IPA, in tagged pairs."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import read_lines, write_lines
from smtnmt.engine import Context, Input, Step
from smtnmt.nmt import multiway
from smtnmt.systems import manifest
from smtnmt.systems.cleaning import TUNE, CleanText
from smtnmt.systems.data import Parallel, pair_paths
from smtnmt.systems.options import SystemOptions
from smtnmt.systems.text import MakeReplacer, PreparedText, Side, batches_of, join_corpora, prepare_words, with_bpe
from smtnmt.text.phonemes import Transcriber, read_lexicon
from smtnmt.text.pipeline import Pipeline

_LEAST_COVERAGE, _GOOD_COVERAGE = 0.1, 0.95


def prepare_multiway(
    clean: CleanText, lexicons: Mapping[str, Input], options: SystemOptions
) -> tuple[PreparedText, dict[str, Input]]:
    """The text, and the further pipelines by their names in a model folder."""
    source, target = prepare_words(clean, options.text)
    target = replace(target, texts={name: target.texts[name] for name in source.texts})

    def spoken(side: Side) -> Side:
        label = f"transcribe {side.language}"
        lexicon = lexicons.get(side.language)
        step = (
            ReadLexicon(label=label, lexicon=lexicon, texts=side.training)
            if lexicon
            else Transcribe(label=label, texts=side.training, voice=side.language)
        )
        side = replace(side, transforms=()).through("ipa", step)
        groups = options.phonemes.groups
        return side.through("group", MakeReplacer(label="read phoneme groups", rules=groups)) if groups else side

    written = with_bpe(replace(source, transforms=()), target, options.bpe_merges)
    ipa = with_bpe(spoken(source), spoken(target), options.bpe_merges)
    kinds = multiway.SOURCE_TEXT, multiway.TARGET_TEXT, multiway.SOURCE_IPA, multiway.TARGET_IPA
    sides = dict(zip(kinds, (*written, *ipa), strict=True))
    hops = {
        multiway.tags(start, end): (sides[start], sides[end])
        for start, end in multiway.hops(options.phonemes.text_path)
    }
    train = TagPairs(label="tag pairs", corpora={tags: join_corpora(*pair) for tags, pair in hops.items()})
    tune = TagPairs(
        label="tag tuning set",
        corpora={tags: Parallel(*(side.texts[TUNE] for side in pair)) for tags, pair in hops.items()},
    )
    text = PreparedText(
        clean.languages, source.pipeline(), written[1].pipeline(), Parallel.of(train), {}, Parallel.of(tune), None
    )
    return text, {manifest.TO_IPA: ipa[0].pipeline(raw=False), manifest.TO_TEXT: written[0].pipeline(raw=False)}


@dataclass(frozen=True, kw_only=True, eq=False)
class Transcribe(Step):
    libraries = ("espeakng-loader",)

    texts: tuple[Input, ...]
    voice: str

    def run(self, context: Context) -> None:
        Pipeline([Transcriber.learn(batches_of(context, self.texts), self.voice)]).save(context.out)


@dataclass(frozen=True, kw_only=True, eq=False)
class ReadLexicon(Step):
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


@dataclass(frozen=True, kw_only=True, eq=False)
class TagPairs(Step):
    corpora: Mapping[str, Parallel]  # By their tags.

    def run(self, context: Context) -> None:
        source, target = pair_paths(context.out, "")
        corpora = {tags: corpus.paths(context) for tags, corpus in self.corpora.items()}
        write_lines(source, (f"{tags} {line}" for tags, (side, _) in corpora.items() for line in read_lines(side)))
        write_lines(target, (line for _, side in corpora.values() for line in read_lines(side)))
