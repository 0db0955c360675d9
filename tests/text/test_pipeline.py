import random
import re
import subprocess
import sys

import pytest

from smtnmt.base.errors import ModelError
from smtnmt.base.files import read_lines
from smtnmt.text.normalise import Normaliser, normalise
from smtnmt.text.pipeline import Pipeline
from smtnmt.text.tokenise import Tokeniser
from smtnmt.text.truecase import Truecaser

LANGUAGES = ["cs", "pl", "es", "pt", "it", "fr", "ro"]
FRAGMENTS = [
    *"     .,:;!?…()[]{}<>|&\"'„“”«»-–/%$@_\\~#\t\r\n\0\u00a0\u2028\u0301",
    *["kot", "Kot", "pies", "Łódź", "PDF", "ß", "İ", "ǆ", "12", "%s", "{a}", "a@b.cz", "http://a.b/c", "www.", "😀"],
    *["|||", "<s>", "</s>", "<unk>", "@@", ". ", "l'"],
]
OWN_NOTATION = ["￭", "␣", "↓", "&amp;", "&#124;", "&#65517;"]


def trained(language, lines):
    stages = [Normaliser(language), Tokeniser(language)]
    return Pipeline([*stages, Truecaser.learn([Pipeline(stages).forward(lines)])])


def random_lines(rng, fragments):
    return ["".join(rng.choices(fragments, k=rng.randint(0, 12))) for _ in range(500)]


@pytest.mark.parametrize("language", ["pl", "fr"])
@pytest.mark.parametrize("seed", range(5))
def test_random_text_comes_back(language, seed):
    lines = random_lines(random.Random(seed), FRAGMENTS + OWN_NOTATION)
    pipeline = trained(language, lines)
    tokenised = pipeline.forward(lines)
    assert not re.search(r"[|<>\[\]]", "".join(tokenised))
    for line, restored in zip(lines, pipeline.backward(tokenised, lines), strict=True):
        assert normalise(restored) == normalise(line)  # A protected span is not composed.


@pytest.mark.parametrize("seed", range(5))
def test_any_unicode_gives_one_line_for_each(seed):
    rng = random.Random(seed)
    lines = random_lines(rng, [chr(rng.randrange(limit)) for limit in [0x100, 0xD800, 0x110000] * 200])
    pipeline = trained("cs", lines)
    tokenised = pipeline.forward(lines)
    assert all(line == " ".join(line.split()) for line in tokenised)
    assert len("".join(f"{line}\n" for line in pipeline.backward(tokenised, lines)).splitlines()) == len(lines)


@pytest.mark.parametrize("seed", range(5))
def test_shuffled_tokens_of_another_language_leak_no_notation(seed):
    rng = random.Random(seed)
    lines = random_lines(rng, FRAGMENTS)
    tokens = " ".join(trained("fr", lines).forward(lines)).split()
    outputs = trained("pl", lines).backward([" ".join(rng.choices(tokens, k=8)) for _ in lines], lines)
    assert not re.search(r"[￭␣↓]|&(amp|lt|gt|#124|#91|#93);|  ", "\n".join(outputs), re.IGNORECASE)


@pytest.mark.parametrize("unit", ["slovo, ", "a", ". ", "a.", "a-", "\u0301\u0327"])
def test_a_megabyte_line(unit):
    line = "X" + unit * (1_000_000 // len(unit))
    pipeline = trained("cs", [])
    assert pipeline.backward(pipeline.forward([line])) == [normalise(line)]


@pytest.mark.parametrize("language", LANGUAGES)
def test_real_text_comes_back(shared, language):
    data = shared / "data"
    if language in ("cs", "pl"):
        training = list(read_lines(data / f"cs-pl/apps.{language}.gz"))
        paths = [
            data / "cs-pl" / name.format(language) for name in ("dev.{}.gz", "test.{}.gz", "news-dev.{}", "news.{}")
        ]
    else:
        training = [line.split("\t")[1] for line in read_lines(data / f"romance/en-{language}.tsv.gz")]
        paths = [data / f"romance/news.{language}.gz"]
    pipeline = trained(language, training)
    for path in paths:
        lines = list(read_lines(path))
        for sources in (None, lines):
            restored = pipeline.backward(pipeline.forward(lines), sources)
            assert sum(a.split() == b.split() for a, b in zip(lines, restored, strict=True)) >= 0.99 * len(lines)
    cases = [row[3:] for row in read_lines(shared / "cases/round-trip.tsv") if row.startswith(language)]
    assert pipeline.backward(pipeline.forward(cases)) == cases


def test_a_saved_pipeline_is_the_same_and_loads_nothing_heavy(tmp_path):
    pipeline = trained("fr", ["Voici l'eau."])
    pipeline.save(tmp_path)
    assert Pipeline.load(tmp_path).forward(["L'eau."]) == ["l'￭ eau ."]
    code = "import sys, smtnmt.text.pipeline; sys.exit(bool({'numpy', 'pydantic', 'sacremoses'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("name", ["pipeline.json", "1.normalise", "3.truecase"])
@pytest.mark.parametrize(
    "content",
    [None, b"", b"\xff\x00", b"[]", b'{"words": ["a', b'{"language": 1}', b'{"format": 1, "transforms": ["new"]}'],
)
def test_damage_names_the_file(tmp_path, name, content):
    trained("pl", ["Oto kot."]).save(tmp_path)
    (tmp_path / name).unlink()
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(ModelError, match=name):
        Pipeline.load(tmp_path)
