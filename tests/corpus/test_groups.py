import pytest
from command import lines_of, tgz, write

from smtnmt.base.errors import CorpusError
from smtnmt.corpus.archives import Located
from smtnmt.corpus.iwslt import read_iwslt
from smtnmt.corpus.pivot import join_on_pivot
from smtnmt.corpus.splitting import subset


def test_the_join_keeps_shared_sentences_with_their_commonest_translation():
    rows, report = join_on_pivot(
        {
            "es": [("Yes", "Vale"), ("No", "No"), ("Yes", "Sí"), ("Yes ", "Sí"), ("Cat", "Gato"), ("Dog", "")],
            "pt": [("No", "Não"), ("No", "Nunca"), ("Yes", "Sim"), ("Dog", "Cão")],
        }
    )
    assert rows == [("Sí", "Sim"), ("No", "Não")]
    assert report["es"] == {"lines": 6, "empty": 1, "repeated": 2, "unmatched": 1, "joined": 2}


def test_subsets_are_nested_seeded_and_stay_parallel(tmp_path):
    sides = [write(tmp_path / name, (f"{name} {number}" for number in range(200))) for name in "ab"]

    def drawn(percent, seed):
        subset(sides, outs := [tmp_path / "1", tmp_path / "2"], percent, seed)
        first, second = ([line.split()[1] for line in lines_of(out)] for out in outs)
        assert first == second and len(first) == 2 * percent
        return set(first)

    assert drawn(20, 1) < drawn(30, 1) < drawn(100, 1)
    assert drawn(20, 1) == drawn(20, 1) != drawn(20, 2)


@pytest.mark.parametrize(("language", "pair"), [("pt", ("pt-br", "en")), ("fr", ("en", "fr"))])
def test_iwslt_is_read_from_either_direction_without_its_metadata(tmp_path, language, pair):
    name, files = "-".join(pair), {}
    for code in pair:
        files[f"{name}/train.tags.{name}.{code}"] = f"<url>x</url>\n<title>T</title>\nline {code[:2]}\n".encode()
        for part in "dev2010", "tst2010", "tst2011":
            segment = f'<doc docid="1"><title>T</title><seg id="1"> {part} {code[:2]} </seg></doc>'
            files[f"{name}/IWSLT14.TED.{part}.{name}.{code}.xml"] = (
                f"<mteval><srcset>{segment}</srcset></mteval>".encode()
            )
    (archive := tmp_path / "2014-01.tgz").write_bytes(
        tgz({f"2014-01/texts/{pair[0]}/{pair[1]}/{name}.tgz": tgz(files)})
    )
    parts = {part: list(rows) for part, rows in read_iwslt(Located(archive, archive.name), language, tmp_path)}
    expected = {"train": ["line"], "dev": ["dev2010"], "test": ["tst2010", "tst2011"]}
    assert parts == {part: [(f"{text} en", f"{text} {language}") for text in texts] for part, texts in expected.items()}
    with pytest.raises(CorpusError, match=r"no ro-en\.tgz"):
        list(read_iwslt(Located(archive, archive.name), "ro", tmp_path))
