"""A made-up pair of related languages, for tests in which a system must learn."""

import random

_SOUND_CHANGES = str.maketrans({"v": "w", "h": "g", "á": "ą"})


def respell(text):
    return text.translate(_SOUND_CHANGES)


def _words(generator, count, ending):
    syllables = [consonant + vowel for consonant in "vhklmst" for vowel in "aáoi"]
    return sorted({"".join(generator.choices(syllables, k=2)) + ending for _ in range(count)})


_generator = random.Random(0)
NOUNS, ADJECTIVES, VERBS = _words(_generator, 40, "k"), _words(_generator, 12, "ny"), _words(_generator, 15, "je")


def sentence_pairs(count, seed):
    """The target spells differently, puts adjectives after nouns, and has a particle before each verb."""
    generator = random.Random(seed)

    def noun_phrase():
        words = [generator.choice(ADJECTIVES)] * (generator.random() < 0.4) + [generator.choice(NOUNS)]
        return words, words[::-1]

    def clause():
        (subject, new_subject), (thing, new_thing), verb = noun_phrase(), noun_phrase(), generator.choice(VERBS)
        return " ".join([*subject, verb, *thing]), " ".join([*new_subject, "się", verb, *new_thing])

    pairs = []
    for _ in range(count):
        source, target = (
            ", ".join(side) for side in zip(*(clause() for _ in range(generator.randint(1, 2))), strict=True)
        )
        pairs.append((source.capitalize() + ".", respell(target).capitalize() + "."))
    return pairs


def write_corpus(folder, name, pairs):
    """Returns the corpus as it is named in a data file."""
    for language, lines in zip(("cs", "pl"), zip(*pairs, strict=True), strict=True):
        (folder / f"{name}.{language}").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return f"{{source: {name}.cs, target: {name}.pl}}"


def write_data(folder):
    """Two corpora, monolingual text, dev and test sets, and the data file that names them."""
    sizes = {"one": 700, "two": 300, "mono": 200, "dev": 90, "test": 40}
    sets = {name: write_corpus(folder, name, sentence_pairs(size, name)) for name, size in sizes.items()}
    (folder / "data.yaml").write_text(
        f"source: cs\ntarget: pl\ntrain:\n  one: {sets['one']}\n  two: {sets['two']}\nmono:\n  extra: mono.pl\n"
        f"dev: {sets['dev']}\ntest:\n  toy: {sets['test']}\n"
    )
    return folder / "data.yaml"


_GROUP = {"es": {}, "pt": {"v": "w"}, "it": {"h": "g", "á": "ą"}}


def write_group(folder, size=260):
    """Three toy languages, each in a bitext with a pivot that lacks some sentences of the others."""
    sentences = list(dict.fromkeys(source for source, _ in sentence_pairs(size, "group")))
    for number, (language, changes) in enumerate(_GROUP.items()):
        rows = [f"pivot {text[::-1]}\t{text.translate(str.maketrans(changes))}\n" for text in sentences]
        (folder / f"en-{language}.tsv").write_text("".join(rows[:number] + rows[number + 1 :]), encoding="utf-8")
    bitexts = "".join(f"  {language}: en-{language}.tsv\n" for language in _GROUP)
    (folder / "group.yaml").write_text(f"languages: [es, pt, it]\npivot: en\ntrain:\n{bitexts}")
    return folder / "group.yaml"


ENDINGS = {"": "", "ech": "ach", "ou": "ą", "ů": "ów"}
STEMS = _words(_generator, 500, "l")
UNRELATED = {"okn": "szyb", "stůl": "biurk", "pes": "kundel"}


def inflected_pairs(count, seed, unseen=0.0):
    """Nouns take four endings. A share of them is `unseen` in any text made without that."""
    generator = random.Random(seed)

    def noun():
        stem = generator.choice(STEMS[-80:] if generator.random() < unseen else [*STEMS[:-80], *list(UNRELATED) * 5])
        # The unrelated nouns never take the last ending, which is left for analogy to find.
        ending = generator.choice(list(ENDINGS)[: 3 if stem in UNRELATED else 4])
        return stem + ending, UNRELATED.get(stem, respell(stem)) + ENDINGS[ending]

    pairs = []
    for verb in generator.choices(VERBS, k=count):
        (subject, new_subject), (thing, new_thing) = noun(), noun()
        pairs.append((f"Ten {subject} {verb} na {thing}.", f"Ten {new_subject} {respell(verb)} na {new_thing}."))
    return pairs
