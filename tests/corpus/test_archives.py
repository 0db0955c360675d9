import zipfile

from command import refusal, smtnmt, tgz, write

from smtnmt.corpus.archives import Located, unpack


def test_no_members_name_leads_out_of_the_folder(tmp_path):
    (work := tmp_path / "deep" / "work").mkdir(parents=True)
    names = ["../../escaped.cs", f"{tmp_path}/absolute.pl"]
    (tmp_path / "a.tgz").write_bytes(tgz(dict.fromkeys(names, b"text")))
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as zipped:
        for name in names:
            zipped.writestr(name, "text")
    for archive in tmp_path / "a.tgz", tmp_path / "a.zip":
        found = unpack(Located(archive, archive.name), ["*.cs", "*.pl"], [], work)
        assert [each.path.read_text() for each in found] == ["text"] * 2
    assert {path.name for path in tmp_path.rglob("*") if path.is_file() and work not in path.parents} == {
        "a.tgz",
        "a.zip",
    }


def test_init_tells_raramuri_from_an_archive(tmp_path):
    source = write(tmp_path / "train.es", ["agua"])
    (tmp_path / "train.tar").write_bytes(tgz({"a": b"bawi\n"}))
    assert "--target" in refusal("init", source, "train.tar", cwd=tmp_path)
    smtnmt("init", source, write(tmp_path / "train.tar", ["bawí"]), cwd=tmp_path)
    assert "target: tar" in (tmp_path / "data.yaml").read_text()
