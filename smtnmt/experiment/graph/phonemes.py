"""The part of the graph that gives a multiway network both languages as text and as IPA, in tagged pairs."""

from collections.abc import Mapping
from dataclasses import replace

from smtnmt.engine import Input
from smtnmt.experiment.graph.cleaning import TUNE, CleanText
from smtnmt.experiment.graph.text import PreparedText, Side, join_corpora, prepare_words, with_bpe
from smtnmt.model import manifest
from smtnmt.model.options import SystemOptions
from smtnmt.nmt import multiway
from smtnmt.steps.data import Parallel
from smtnmt.steps.phonemes import ReadLexicon, TagPairs, Transcribe
from smtnmt.steps.text import MakeReplacer


def prepare_multiway(
    clean: CleanText, lexicons: Mapping[str, Input], options: SystemOptions
) -> tuple[PreparedText, dict[str, Input]]:
    """The training text of a multiway network, and its further pipelines by their names in a model folder."""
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
