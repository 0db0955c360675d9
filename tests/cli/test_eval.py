import csv
import io
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import sacrebleu
import toy
from command import lines_of, refusal, smtnmt, write

from smtnmt import SmtnmtError, evaluate, format_results, load

SOURCES, REFERENCES = map(list, zip(*toy.sentence_pairs(60, 5), strict=True))
OUTPUT = [line.replace("się ", "", number % 2) for number, line in enumerate(REFERENCES)]
BLEU = sacrebleu.corpus_bleu(OUTPUT, [REFERENCES]).score


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, lines in ("src", SOURCES), ("ref", REFERENCES), ("hyp", OUTPUT), ("short", OUTPUT[1:]):
        write(tmp_path / name, lines)


def scores(*arguments, **options):
    systems = json.loads(smtnmt("eval", "--format", "json", *arguments, **options).stdout)["systems"]
    return {(name, test): entry["bleu"] for name in systems for test, entry in systems[name]["scores"].items()}


def sgm(name, kind, documents):
    """`documents` are (author, id, lines)."""
    parts = [
        f'<doc sysid="{author}" docid="{document}">\n'
        + "".join(f'<seg id="{number}">{line}</seg>\n' for number, line in enumerate(lines, 1))
        + "</doc>"
        for author, document, lines in documents
    ]
    return write(Path(name), [f'<{kind} setid="toy" srclang="cs" trglang="pl">', *parts, f"</{kind}>"])


def test_paths_name_the_systems_and_the_test_set_as_given():
    assert scores("--ref", "./ref", "./hyp", "-", text=Path("hyp").read_bytes()) == {
        ("./hyp", "./ref"): BLEU,
        ("-", "./ref"): BLEU,
    }


def test_a_bad_file_costs_only_its_own_score():
    assert "short has 59 lines but ref has 60" in refusal("eval", "--ref", "ref", "short")
    done = smtnmt("eval", "--ref", "ref", "short", "hyp", "gone", "src", "--paired-bs", "--format", "json", code=1)
    results = json.loads(done.stdout)
    assert list(results["systems"]) == ["hyp", "src"] and done.stderr.count("Error:") == len(results["errors"]) == 2
    assert results["baseline"] == "short" and "p_values" not in results["systems"]["src"]["scores"]["ref"]


def test_names_stay_text_in_every_format():
    names = ["=1+1", "a_b&c|d%"]
    for name in names:
        shutil.copy("hyp", name)

    def table(form, *options):
        return smtnmt("eval", "--ref", "ref", *names, "--format", form, *options).stdout

    plain, paired = (list(csv.DictReader(io.StringIO(table("csv", *more)))) for more in ([], ["--paired-ar"]))
    assert list(plain[0]) == list(paired[0]) and [row["system"] for row in plain] == ["'=1+1", names[1]]
    assert float(plain[0]["bleu"]) == BLEU and paired[1]["bleu_p"] == "1.0" and plain[1]["bleu_p"] == ""
    assert rf"a\_b\&c\textbar{{}}d\% & ref & {BLEU:.2f} $\pm$" in table("latex", "--paired-bs")
    assert rf"| a\_b\&c\|d% | ref | {BLEU:.2f} |" in table("markdown")


def test_copies_of_the_source_are_pointed_out():
    write(Path("both"), map(" ".join, zip(SOURCES, OUTPUT, strict=True)))
    warnings = smtnmt("eval", "--ref", "ref", "--source", "src", "hyp", "src", "both").stderr.splitlines()
    assert (
        len(warnings) == 2
        and "src: this is mostly a copy" in warnings[0]
        and "both: 60 of 60 lines hold" in warnings[1]
    )


def test_sgm_is_lined_up_by_its_ids():
    halves = [("a", slice(30)), ("b", slice(30, None))]
    sgm("ref.sgm", "refset", [*(("one", name, REFERENCES[part]) for name, part in halves), ("two", "b", SOURCES[30:])])
    systems = {"mine": OUTPUT, "copy": SOURCES}
    sgm("hyp.sgm", "tstset", [(who, name, text[part]) for who, text in systems.items() for name, part in halves[::-1]])
    references = [REFERENCES, [None] * 30 + SOURCES[30:]]
    expected = {
        (f"hyp.sgm:{who}", "ref.sgm"): sacrebleu.corpus_bleu(text, references).score for who, text in systems.items()
    }
    assert scores("--ref", "ref.sgm", "hyp.sgm") == expected
    sgm("other.sgm", "tstset", [("mine", "a", OUTPUT[:30]), ("mine", "c", OUTPUT[30:])])
    assert "segment 1 of the document b" in refusal("eval", "--ref", "ref.sgm", "other.sgm")
    sgm("long.sgm", "tstset", [("mine", "a", OUTPUT[:30]), ("mine", "b", [*OUTPUT[30:], "Nie."])])
    assert "has 61 segments and ref.sgm has 60" in refusal("eval", "--ref", "ref.sgm", "long.sgm")


def test_wmt_xml_scores_as_its_plain_text_does(shared):
    from lxml import etree

    reference, output = (shared / "data/formats" / f"wmt-{name}.xml.gz" for name in ("src-ref", "hyp"))
    outputs, references = etree.parse(output), etree.parse(reference)
    write(Path("all"), [segment.text for segment in outputs.iterfind(".//hyp//seg")])
    documents = references.xpath("//doc[ref]/@id")  # Two have no reference.
    mine = [segment.text for name in documents for segment in outputs.xpath("//doc[@id=$name]/hyp//seg", name=name)]
    bleu = sacrebleu.corpus_bleu(mine, [[segment.text for segment in references.iterfind(".//ref//seg")]]).score
    found = scores("--ref", reference, "--source", reference, output, "all", write(Path("some"), mine))
    assert list(found.values()) == [bleu] * 3
    assert "no <hyp> element" in refusal("eval", "--ref", reference, reference)


@pytest.mark.may_skip
def test_bleu_on_sgm_is_mtevals(shared):
    if not (moses := os.environ.get("SMTNMT_TEST_MOSES")):
        pytest.skip("SMTNMT_TEST_MOSES names no Moses, which holds mteval-v14.pl")
    source, reference = (shared / "data/formats" / name for name in ("test-src.fr.sgm", "test-ref.en.sgm"))
    text = (
        reference.read_text(encoding="utf-8")
        .replace("refset", "tstset")
        .replace(" the ", " The ")
        .replace(" of ", " &amp; ")
    )
    write(Path("hyp.sgm"), [text.replace('sysid="ref"', 'sysid="mine"')])
    command = ["perl", f"{moses}/scripts/generic/mteval-v14.pl", "-c", "-s", source, "-r", reference, "-t", "hyp.sgm"]
    printed = re.search(
        r"BLEU score = (\S+)", subprocess.run(command, capture_output=True, text=True, check=True).stdout
    )
    assert [f"{bleu / 100:.4f}" for bleu in scores("--ref", reference, "hyp.sgm").values()] == [printed[1]]


def test_folders_of_systems_meet_a_folder_of_test_sets():
    for path, name in {
        "refs/a.pl": "ref",
        "refs/b.pl": "src",
        "all/x/a.pl": "hyp",
        "all/x/b.out": "src",
        "all/y/a": "hyp",
    }.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(name, path)
    expected = {("all/x", "refs/a.pl"): BLEU, ("all/x", "refs/b.pl"): pytest.approx(100), ("all/y", "refs/a.pl"): BLEU}
    assert scores("--ref", "refs", "all", code=1) == expected
    assert list(scores("--ref", "ref", "all/x")) == [("all/x/a.pl", "ref"), ("all/x/b.out", "ref")]


def test_a_model_translates_through_the_cache_of_its_run(trained):
    arguments = [
        "eval",
        "--data",
        trained.data,
        "--cache",
        trained.cache,
        "--format",
        "json",
        trained.model,
        trained.out,
    ]
    done = smtnmt(*arguments, "--report")
    ran, scored = json.loads((trained.out / "results.json").read_bytes())["systems"], json.loads(done.stdout)["systems"]
    folders = {trained.model: "pbsmt", trained.out / "copy": "copy", trained.out / "pbsmt": "pbsmt"}
    assert scored == {str(folder): {"scores": {"toy": ran[name]["scores"]["toy"]}} for folder, name in folders.items()}
    assert "started" not in done.stderr and "Frequency in training" in Path("report.html").read_text(encoding="utf-8")


def test_python_takes_lines_paths_and_models(trained):
    model = load(trained.model)
    systems = {"lines": model.translate(SOURCES), "model": model, "file": "hyp"}
    results = evaluate(systems, [REFERENCES, Path("ref")], source="src", cache="cache", quiet=True)["systems"]
    assert results["lines"] == results["model"] and results["file"]["scores"]["test"]["bleu"] == BLEU
    with pytest.raises(SmtnmtError, match="mine has 1 lines but reference 1 has 60"):
        evaluate({"mine": ["Tak."]}, REFERENCES)


def test_the_report_never_replaces_an_output():
    assert "not a web page" in refusal("eval", "--ref", "ref", "--report", "hyp", "src")
    assert lines_of(Path("hyp")) == OUTPUT


def test_an_output_never_stands_in_for_a_like_named_test_set():
    for path in "refs/flores.dev.pl", "refs/flores.devtest.pl", "mine/flores.dev.pl":
        Path(path).parent.mkdir(exist_ok=True)
        shutil.copy("ref", path)
    assert list(scores("--ref", "refs", "mine", code=1)) == [("mine", "refs/flores.dev.pl")]


def test_a_runs_folder_stands_for_its_systems(trained):
    found = scores("--ref", trained.out / "held-out" / "devtest.pl", trained.out)
    assert [Path(name).name for name, _ in found] == ["copy", "pbsmt"]


def test_an_unnamed_report_replaces_only_our_own():
    page = write(Path("report.html"), ["<p>Mine."])
    assert "--report report.html to replace it" in refusal("eval", "--ref", "ref", "hyp", "--report")
    assert lines_of(page) == ["<p>Mine."]
    smtnmt("eval", "--ref", "ref", "hyp", "--report", page)
    smtnmt("eval", "--ref", "ref", write(Path("second-output"), OUTPUT), "--report")
    assert b"second-output" in page.read_bytes()
    page.write_bytes(edited := page.read_bytes().replace(b"Evaluation", b"My findings"))
    with pytest.raises(SmtnmtError, match="not an unedited report"):
        evaluate(["hyp"], "ref", report=True)
    assert page.read_bytes() == edited


@pytest.mark.parametrize(
    "arguments",
    [
        ["--ref", "ref", "in/a.html"],
        ["--ref", "in/a.html", "hyp"],
        ["--ref", "ref", "--source", "link", "hyp"],
        ["--ref", "ref", "in"],
        ["--data", "data.yaml", "hyp"],
    ],
)
def test_a_named_report_never_replaces_an_input(arguments):
    Path("in").mkdir()
    Path("link").symlink_to(page := write(Path("in/a.html"), OUTPUT))
    data = {"train": {"a": {"source": "src", "target": str(page)}}, "test": {"b": {"source": "src", "target": "ref"}}}
    write(Path("data.yaml"), [json.dumps({"source": "cs", "target": "pl", **data})])
    assert "an input" in refusal("eval", *arguments, "--cache", "cache", "--report", page.resolve())
    assert lines_of(page) == OUTPUT


def test_a_report_among_the_outputs_is_not_scored():
    Path("outputs").mkdir()
    shutil.copy("hyp", "outputs")
    first, again = (evaluate(["outputs"], "ref", report="outputs/all.html") for _ in range(2))
    assert first == again


AREAS = ["source,target,auc", "es,pt,70", "pt,es,60", "es,it,50", "it,es,55", "fr,es,40"]


def test_curves_replace_no_file_of_the_users():
    write(Path("areas.csv"), AREAS)
    page = write(Path("report.html"), AREAS)
    assert "smtnmt did not write it" in refusal("curves", "areas.csv", "--out", ".")
    assert "an input" in refusal("curves", page, "--out", ".")
    assert lines_of(page) == AREAS and not Path("figures").exists()


def test_file_names_need_not_be_utf8(trained):
    reference, output, model, table = (Path(os.fsdecode(b"\xe8$_$" + end)) for end in (b"r", b"o", b"m", b".csv"))
    write(reference, REFERENCES), write(output, OUTPUT), write(table, AREAS), shutil.copytree(trained.model, model)
    found = scores("--ref", reference, "--source", "src", output, model, "--cache", "cache", "--report")
    assert found[str(output), str(reference)] == BLEU and len(found) == 2
    smtnmt("curves", table, "--intelligibility", table, "--out", "out")
    for page in "report.html", "out/report.html":
        assert r"\udce8$_$" in Path(page).read_text(encoding="utf-8")


def test_names_of_files_are_never_scored_as_sentences():
    two = ["Tak.", "Nie."]
    for arguments in (
        {"systems": {"mine": two}, "references": ["ref", "hyp"]},
        {"systems": {"mine": two}, "references": ["ref", "mistyped"]},
        {"systems": {"mine": two}, "references": [["ref", "hyp"]]},
        {"systems": {"mine": two}, "references": two, "source": ["src", "ref"]},
        {"systems": {"mine": ["hyp", "src"]}, "references": two},
    ):
        with pytest.raises(SmtnmtError, match="names of files"):
            evaluate(**arguments)
    [warning] = evaluate({"mine": two}, ["a.txt", "gone/b"], quiet=True)["warnings"]
    assert "look like the names of files" in warning
    lines = ["ref", ".", "..", "Tak.", "x" * 5000, "\0"]
    assert evaluate({"mine": lines}, lines)["warnings"] == []
    with pytest.raises(TypeError):
        evaluate({"mine": two}, {"a": "ref", "b": "hyp"})


def test_tables_have_the_sizes_of_the_sets():
    results = evaluate(["hyp"], "ref", metrics="ter")
    head, row, *notes = format_results(results).splitlines()
    assert (head.split()[-1], row.split()[-1], notes[-1]) == ("Lines", "60", "A lower TER is better.")
    assert results.pop("sets") == {"ref": {"lines": 60}} and "Lines" not in format_results(results)


def test_each_folder_is_listed_a_fixed_number_of_times(monkeypatch):
    for folder in "refs", "sources", "mine":
        Path(folder).mkdir()
        for number in range(500):
            write(Path(folder, f"news.{number}.{folder}"), [f"Zdanie {number} ma słowa."])
    listed, iterdir = [], Path.iterdir
    monkeypatch.setattr(Path, "iterdir", lambda path: listed.append(path) or iterdir(path))
    found = evaluate(["mine"], "refs", source="sources", quiet=True)["systems"]["mine"]["scores"]
    assert [entry["chrf"] for entry in found.values()] == [100] * 500 and len(listed) < 10
