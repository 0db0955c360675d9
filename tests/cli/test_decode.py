import gzip
import shutil

import pytest
from command import lines_of, refusal, smtnmt, write


@pytest.fixture(scope="module")
def exported(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")
    smtnmt("export", trained.model, "--moses", folder)
    for name, flags in {"test.cs": [], "dev.cs": [], "dev.pl": ["--target"], "one.pl": ["--target"]}.items():
        text = smtnmt("tokenize", trained.model, *flags, text=(trained.folder / name).read_bytes()).stdout
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
def folder(exported, tmp_path):
    return shutil.copytree(exported, tmp_path / "copy")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def decode(folder, *flags):
    return smtnmt("decode", "-f", folder / "moses.ini", "-i", folder / "test.cs", *flags).stdout


def test_an_exported_model_translates_as_the_original(trained, exported):
    restored = smtnmt("tokenize", trained.model, "--target", "--undo", text=decode(exported)).stdout
    assert restored.splitlines() == lines_of(trained.out / "pbsmt" / "toy.pl")


def test_moses_flags(exported):
    usual = decode(exported)
    flags = ["-threads", "all", "-search-algorithm", 1, "-cube-pruning-pop-limit", 2000, "-s", 2000, "-v", 0]
    assert decode(exported, *flags) == decode(exported, "--threads", 1, "-dl", 6) == usual
    assert decode(exported, "-dl", 0) != usual


def test_mistaken_flags_harm_nothing(folder):
    arguments = ["decode", "-f", folder / "moses.ini", "-i", folder / "test.cs"]
    assert "-show-weights is not supported" in refusal(*arguments, "-show-weights")
    assert "would replace it" in refusal(*arguments, "-n-best-list", folder / "test.cs", 2)
    assert "nowhere/x.arpa cannot be written" in refusal("lm", folder / "one.pl", "--out", folder / "nowhere/x.arpa")
    assert len(lines_of(folder / "test.cs")) == 40


def test_export_keeps_an_edited_ini(trained, folder):
    smtnmt("export", trained.model, "--moses", folder)
    edit(folder / "moses.ini", "[weight]", "[weight] # mine")
    assert "was edited" in refusal("export", trained.model, "--moses", folder)


def test_a_binary_table_stands_for_both_text_tables(trained, folder):
    expected = decode(folder)
    shutil.copy(trained.model / "phrases.bin", folder)
    edit(folder / "moses.ini", "phrase-table.gz", "phrases.bin")
    assert "for LexicalReordering too" in refusal("decode", "-f", folder / "moses.ini")
    edit(folder / "moses.ini", "reordering-table.gz", "phrases.bin")
    assert decode(folder) == expected


def test_a_reordering_table_of_another_model_is_refused(folder):
    (folder / "reordering-table.gz").write_bytes(gzip.compress(b"x ||| y ||| 0.2 0.2 0.6 0.2 0.2 0.6\n"))
    assert "has none of the pairs" in refusal("decode", "-f", folder / "moses.ini")


def test_nbest_ids_stay_in_step_over_empty_lines(exported):
    text = f"{lines_of(exported / 'test.cs')[0]}\n\nunknown\n"
    output = smtnmt("decode", "-f", exported / "moses.ini", "-n-best-list", "-", 2, "distinct", text=text).stdout
    rows = [line.split(" ||| ") for line in output.splitlines()]
    assert [row[0] for row in rows] == ["0", "0", "1", "2"]
    assert [row[1] for row in rows[2:]] == ["", "unknown"]


def test_every_form_of_language_model_gives_the_same_scores(folder):
    def scores(name):
        write(folder / "other.ini", [(folder / "moses.ini").read_text().replace("lm.kenlm", name)])
        return smtnmt("decode", "-f", folder / "other.ini", "-i", folder / "test.cs", "-n-best-list", "-", 3).stdout

    for name in "lm.arpa.gz", "lm.bin":
        smtnmt("lm", folder / "one.pl", "--order", 3, "--out", folder / name)
    (folder / "crlf.arpa").write_bytes(gzip.decompress((folder / "lm.arpa.gz").read_bytes()).replace(b"\n", b"\r\n"))
    assert scores("lm.arpa.gz") == scores("lm.bin") == scores("crlf.arpa")


def test_lm_interpolates_only_with_a_tuning_text(folder):
    arguments = ["lm", folder / "one.pl", folder / "test.cs", "--out", folder / "lm.arpa"]
    assert "--tune" in refusal(*arguments)
    smtnmt(*arguments, "--tune", folder / "dev.pl")
    unigrams = {line.split("\t")[1] for line in lines_of(folder / "lm.arpa") if "\t" in line}
    assert unigrams >= set((folder / "one.pl").read_text().split() + (folder / "test.cs").read_text().split())
    assert "line 2: the word <s>" in refusal("lm", write(folder / "bad", ["a<s>", "a <s>"]), "--out", folder / "bad.lm")


def test_stages_part_words_as_moses_does(tmp_path):
    words = ["\x8f", "a\u00a0b", "c\u2028d", "e\x0cf", "\u3000"]
    source = write(tmp_path / "a", ["\t".join(words), *words])
    target = write(tmp_path / "b", [" ".join(words).upper(), *map(str.upper, words)])
    links = smtnmt("align", source, target).stdout.splitlines()
    assert links == ["0-0 1-1 2-2 3-3 4-4", *["0-0"] * 5]
    smtnmt("extract", source, target, write(tmp_path / "links", links), "--moses-out", tmp_path, "--reordering", "none")
    assert any(line.startswith("a\u00a0b ||| A\u00a0B ||| ") for line in lines_of(tmp_path / "phrase-table.gz"))
    smtnmt("lm", target, "--order", 2, "--out", tmp_path / "lm.arpa")
    assert {line.split("\t")[1] for line in lines_of(tmp_path / "lm.arpa") if "\t" in line} > set(lines_of(target)[1:])
    features = ["PhraseDictionaryMemory name=T num-features=4 path=phrase-table.gz", "KENLM name=L path=lm.arpa"]
    ini = write(tmp_path / "moses.ini", ["[feature]", *features, "[weight]", "T= 1 1 1 1", "L= 1"])
    assert smtnmt("decode", "-f", ini, "-i", source).stdout == target.read_text()
    assert "BLEU 100.00" in smtnmt("tune", "-f", ini, source, target, "--out", tmp_path / "tuned.ini").stderr


def test_tune_mends_bad_weights(folder, tmp_path):
    weight = next(line for line in lines_of(folder / "moses.ini") if line.startswith("Distortion0="))
    edit(folder / "moses.ini", weight, "Distortion0= -1")

    def correct(ini):
        output = smtnmt("decode", "-f", ini, "-i", folder / "dev.cs").stdout.splitlines()
        return sum(a == b for a, b in zip(output, lines_of(folder / "dev.pl"), strict=True))

    smtnmt("tune", "-f", folder / "moses.ini", folder / "dev.cs", folder / "dev.pl", "--out", tmp_path / "tuned.ini")
    assert correct(folder / "moses.ini") < 30 and correct(tmp_path / "tuned.ini") > 80


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("PhrasePenalty\n", "OpSequenceModel path=osm\n", "line 13: the feature OpSequenceModel is not supported"),
        ("PhraseDictionaryMemory", "PhraseDictionaryCompact", "Name its text table"),
        ("wbe-msd", "hier-msd", "type hier-msd-bidirectional-fe-allff is not supported"),
        ("KENLM name=LM0 factor=0", "KENLM name=LM0 factor=1", "factor=1 of KENLM is not supported"),
        ("[mapping]", "[xml-input]", "the section [xml-input] is not supported"),
        ("lm.kenlm", "absent.lm", "absent.lm is not a file"),
        ("lm.kenlm", "test.cs", "test.cs is no sound ARPA file"),
        ("num-features=4", "num-features=5", "has 4 weights, but needs 5"),
        ("\nLM0= ", "\nLM0= x", "is not a number"),
        ("\nLM0=", "\nLM1=", "no feature is named LM1"),
        ("path=reordering-table.gz", "path=phrase-table.gz", "phrase-table.gz, line 1: found 4 scores"),
    ],
)
def test_faults_in_the_ini_are_named(folder, old, new, expected):
    edit(folder / "moses.ini", old, new)
    assert expected in refusal("decode", "-f", folder / "moses.ini")


@pytest.mark.parametrize("name", ["phrase-table.gz", "reordering-table.gz", "lm.kenlm"])
def test_a_file_cut_short_is_named(folder, name):
    content = (folder / name).read_bytes()
    (folder / name).write_bytes(content[: len(content) // 2])
    assert name in refusal("decode", "-f", folder / "moses.ini")
