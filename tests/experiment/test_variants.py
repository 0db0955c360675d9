"""The paper's four systems on the toy languages, with the awkward input that users really bring."""

import json
import random
import re
from types import SimpleNamespace

import pytest
import toy
from command import RECIPE, lines_of, refusal, smtnmt
from lxml import etree

from smtnmt import load

VARIANTS = RECIPE.with_name("cs-pl-pbsmt-variants.yaml")
SYSTEMS = ["pbsmt", "pbsmt-bpe", "pbsmt-replacement", "pbsmt-bpe-replacement"]
ORDINARY = ["Lo | Mi", "a ||| b", "[1]", "a@@ b", "<s>", "<unk>", "&amp;", "<2pl>", "~", "#", "null", "no"]
SPACES = "\r\u2028\u0085\x0b\x00\u00a0"
[(SOURCE, TARGET)] = toy.sentence_pairs(1, seed="variants")


@pytest.fixture(scope="module")
def variants(tmp_path_factory):
    folder = tmp_path_factory.mktemp("variants")
    data = toy.write_data(folder)
    awkward = [(line, line) for line in ORDINARY] + [(f"pes{space}čaj", f"pies{space}herbata") for space in SPACES]
    awkward += [("c\u030caj", "herbata"), ("", "sam"), ("\ufeffpře\u00adklad", "tłumaczenie")]
    toy.write_corpus(folder, "two", [*toy.sentence_pairs(300, "two"), *awkward * 3])
    for name in "two.cs", "two.pl":
        (folder / name).write_bytes((folder / name).read_bytes().replace(b"\n", b"\r\n")[:-2].decode().encode("utf-16"))
    merges = [f"--set=systems.{name}.text.bpe_merges=100" for name in SYSTEMS if "bpe" in name]
    done = smtnmt("run", VARIANTS, "--data", data, "--cache", folder / "cache", "--out", folder / "out", *merges)
    results = json.loads((folder / "out" / "results.json").read_bytes())
    return SimpleNamespace(out=folder / "out", done=done, systems=results["systems"])


@pytest.fixture(scope="module", params=SYSTEMS)
def model(variants, request):
    return load(variants.out / request.param / "model")


def test_all_four_learn_and_share_their_steps(variants):
    assert all(variants.systems[name]["scores"]["toy"]["bleu"] > 80 for name in SYSTEMS)
    assert variants.systems["pbsmt-bpe"]["expansion"]["one"] > 110
    for step in "tokenise one.cs", "truecase one.cs", "truecase+replace one.cs", "language model of one":
        assert variants.done.stderr.count(f" {step}: started") == (3 if step.startswith("language") else 1)
    assert re.search(r"pbsmt-replacement .* 11\.53 +5\.31\*", variants.done.stdout)
    assert "ON OTHER DATA" in variants.done.stdout and "238.96" in variants.done.stdout


def test_marks_of_other_tools_are_ordinary_text(model):
    assert model.translate(ORDINARY) == ORDINARY


def test_text_that_looks_the_same_translates_the_same(model):
    assert model.translate([f"pes{space}c\u030caj" for space in SPACES]) == ["pies herbata"] * len(SPACES)
    assert model.translate(["pře\u00adklad", "", " \u00a0"]) == [*model.translate(["překlad"]), "", ""]


def test_addresses_numbers_placeholders_and_quotes_come_through(model):
    kept = ["https://vrh.cz/a?v=1", "vy@vrh.cz", "3,5", "12:30", "%s", "%(věc)s", "{name}", '"7"']
    [line] = model.translate([f"{SOURCE[:-1]} {' '.join(kept)} „8“."])
    assert set(line.rstrip(".").split()) >= {*kept, "„8”"}
    assert model.translate([SOURCE.upper(), f"{SOURCE} {SOURCE}"]) == [TARGET.upper(), f"{TARGET} {TARGET}"]


@pytest.mark.parametrize("seed", range(3))
def test_one_line_out_for_each_line_of_any_text(model, seed):
    generator = random.Random(seed)
    alphabets = [
        range(0x300),
        range(0x2000, 0x2070),
        range(0xD800),
        range(0xE000, 0x110000),
        b'@ ."-|a',
        [0xFFED, 0x2193],
    ]
    lines = [
        "".join(chr(generator.choice(generator.choice(alphabets))) for _ in range(generator.randrange(40))).replace(
            "\n", ""
        )
        for _ in range(300)
    ]
    output = smtnmt("translate", model.folder, text="".join(f"{line}\n" for line in ["x", *lines])).stdout
    assert output.count("\n") == len(output.splitlines()) == 301
    assert all(
        "@@" in source or "@@" not in line or source.count("@") > 1
        for source, line in zip(lines, output.splitlines()[1:], strict=True)
    )


def test_a_megabyte_line_is_translated_and_a_far_longer_one_refused(variants):
    folder, count = variants.out / "pbsmt" / "model", 1_000_000 // len(SOURCE)
    for long in " ".join([SOURCE] * count), " ".join([SOURCE[:-1].lower()] * count), "k" * 1_000_000:
        first, second = smtnmt("translate", folder, text=f"{long}\n{SOURCE}\n").stdout.splitlines()
        assert second == TARGET and len(first) >= len(long)
    assert "line 2: longer than the limit" in refusal("translate", folder, text="a\n" + "a" * 18_000_000)


def test_sgm_comes_back_as_a_test_set_without_the_source(variants):
    text = (
        f'<srcset setid="s" srclang="cs">\n<doc docid="a&amp;b"><title>{SOURCE}</title>\n<p><seg id="1">{SOURCE}</seg>'
    )
    text += '<seg id="2">7 &amp; 8 & 9</seg></p></doc>\n</srcset>\n'
    assert smtnmt("translate", variants.out / "pbsmt" / "model", text=text).stdout.splitlines() == [
        '<tstset setid="s" srclang="cs" trglang="pl" sysid="smtnmt">',
        '<doc docid="a&amp;b" sysid="smtnmt">',
        f'<seg id="1">{TARGET}</seg>',
        '<seg id="2">7 &amp; 8 &amp; 9</seg>',
        "</doc>",
        "</tstset>",
    ]


def test_wmt_xml_gets_a_hypothesis(variants):
    text = f'<?xml version="1.0"?>\n<dataset><doc id="d"><src lang="cs"><p><seg id="1">{SOURCE}</seg></p></src>'
    text += '<ref lang="pl"><p><seg id="1">x</seg></p></ref></doc></dataset>'
    output = etree.fromstring(smtnmt("translate", variants.out / "pbsmt" / "model", text=text).stdout.encode())
    assert [(part.tag, part.findtext("p/seg")) for part in output[0]] == [("src", SOURCE), ("hyp", TARGET)]
    as_text = smtnmt("translate", variants.out / "pbsmt" / "model", "--input-format", "text", text=text).stdout
    assert len(as_text.splitlines()) == 2


def test_odd_references_are_scored_with_a_warning(trained, tmp_path):
    data = toy.write_data(tmp_path)
    references = lines_of(tmp_path / "test.pl")
    (tmp_path / "test.pl").write_text("\n".join(["", "c\u030caj", *references[2:]]), encoding="utf-8")
    log = smtnmt(
        "run", RECIPE, "--data", data, "--cache", trained.cache, "--out", tmp_path / "out", "--only", "copy"
    ).stderr
    assert "reference, 1 lines are empty" in log and "decomposed" in log


def test_a_glossary_matches_whole_words_under_any_pipeline(variants):
    noun = toy.NOUNS[0]
    for name in SYSTEMS:
        model = load(variants.out / name / "model", glossary={noun: "żółty krokodyl", noun[:2]: "błąd"})
        assert model.translate([f"{noun.capitalize()} {toy.VERBS[0]} {noun}."])[0].lower().count("żółty krokodyl") == 2
        assert "błąd" not in model.translate([f"{noun[:2]}xxx"])[0]
