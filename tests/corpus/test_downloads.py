"""Against a server on loopback. The public hosts are never contacted."""

import gzip
import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
import toy
import yaml
from command import RECIPE, refusal, smtnmt, write
from corpus.test_documents import FORMS, PAIRS, lines, zipped

from smtnmt.base.addresses import hide_secrets
from smtnmt.base.errors import CorpusError
from smtnmt.corpus.download import download
from smtnmt.corpus.mtdata import read_entry


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    state = SimpleNamespace(files={}, cut=False, requests=0)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests += 1
            state.authorization = self.headers["Authorization"]
            content = state.files.get(self.path[1:], b"")
            self.send_response(200 if content else 404)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content[: len(content) // 2] if state.cut else content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as httpd:
        state.url = f"http://127.0.0.1:{httpd.server_port}"
        threading.Thread(target=httpd.serve_forever, args=[0.01]).start()
        yield state
        httpd.shutdown()


def test_only_a_whole_download_counts(server, tmp_path):
    server.files["a"], out, shown = bytes(1 << 20), tmp_path / "a", []
    with pytest.raises(CorpusError, match="404"):
        download(f"{server.url}/b", out)
    with pytest.raises(CorpusError, match="SHA-256"):
        download(f"{server.url}/a", out, "0" * 64)
    server.cut = True
    with pytest.raises(CorpusError, match="broke off"):
        download(f"{server.url}/a", out)
    assert not any(tmp_path.iterdir())
    server.cut = False
    download(f"{server.url}/a", out, progress=lambda fraction, _: shown.append(fraction))
    assert out.read_bytes() == server.files["a"] and shown == [0.25, 0.5, 0.75, 1]


def test_a_url_is_a_corpus_and_is_fetched_once(server, tmp_path):
    content = server.files["c.tsv.gz"] = gzip.compress(
        "".join(f"{a}\t{b}\n" for a, b in toy.sentence_pairs(50, 1)).encode()
    )
    entry = f"{{url: '{server.url}/c.tsv.gz', sha256: '{hashlib.sha256(content).hexdigest()}'}}"
    data = write(tmp_path / "data.yaml", ["source: cs", "target: pl", f"train: {{web: {entry}}}"])
    arguments = ["data", "check", data, "--cache", tmp_path / "cache", "--format", "json"]
    server.cut = True
    assert "broke off" in refusal(*arguments)
    server.cut = False
    for _ in range(2):
        assert json.loads(smtnmt(*arguments).stdout)["corpora"]["web"]["lines"] == 50
    assert server.requests == 2


@pytest.mark.parametrize(
    "form", ["http://{}/a?token=SECRET", "http://me:SECRET@{}/a", "http://SECRET@{}/a#SECRET", "http://{}/a b?t=SECRET"]
)
def test_no_fault_of_a_download_shows_a_secret(server, tmp_path, form):
    url = form.format(server.url.removeprefix("http://"))
    served = {"a": b"text", "a?token=SECRET": b"text"}
    for files, cut in ({}, False), (served, True), (served, False):
        server.files, server.cut = files, cut
        with pytest.raises(CorpusError, match=server.url) as error:
            download(url, tmp_path / "a", "0" * 64)
        assert "SECRET" not in str(error.value)


def test_a_password_reaches_its_server_and_no_log_or_record(server, tmp_path):
    content = server.files["c.tsv?key=SECRET"] = "".join(f"{a}\t{b}\n" for a, b in toy.sentence_pairs(50, 1)).encode()
    url = server.url.replace("://", "://me:SECRET@") + "/c.tsv?key=SECRET"
    entry = f"{{url: '{url}', sha256: '{hashlib.sha256(content).hexdigest()}'}}"
    data = write(tmp_path / "data.yaml", ["source: cs", "target: pl", f"train: {{web: {entry}}}"])
    done = smtnmt("data", "check", data, "--cache", tmp_path / "cache")
    assert server.authorization == "Basic bWU6U0VDUkVU" and "SECRET" not in done.stdout + done.stderr
    assert not any(b"SECRET" in path.read_bytes() for path in tmp_path.glob("cache/**/*.json"))
    for wrong in f"'{url}'", f"{{path: '{url}'}}", f"{{url: '{url}'}}":
        write(data, ["source: cs", "target: pl", f"train: {{web: {wrong}}}"])
        assert "SECRET" not in refusal("data", "check", data, "--cache", tmp_path / "cache")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("At https://me:p/a#s?s@host/a?key=1: gone.", "At https://host/a: gone."),
        ("'http://host:80/corpus@2.tsv?mail=a@b'", "'http://host:80/corpus@2.tsv'"),
        ("/data/https:/me:pass@host/a is no file", "/data/https:/host/a is no file"),
    ],
)
def test_addresses_in_a_text_lose_their_secrets(text, shown):
    assert hide_secrets(text) == shown


def test_readers_wait_for_one_building_of_mtdatas_index(tmp_path, spawn):
    """The stand-in fails if two build at once, and starts from the part of an index that a kill has left."""
    (package := tmp_path / "mtdata").mkdir()
    write(package / "__init__.py", ["from pathlib import Path", "cached_index_file = Path(__file__).with_name('i')"])
    write(package / "entry.py", ["class DatasetId: parse = str"])
    index = """
import pickle, time
from mtdata import cached_index_file as file
if not file.exists():
    file.with_name("building").mkdir()
    time.sleep(1)
    file.write_bytes(pickle.dumps({"id": "found"}))
INDEX = pickle.loads(file.read_bytes())
"""
    write(package / "index.py", [index])
    (package / "i").touch()
    script = "from smtnmt.corpus.mtdata import find_entry; print(find_entry('id', '.'))"
    readers = [spawn([sys.executable, "-c", script], cwd=tmp_path) for _ in range(4)]
    assert [reader.communicate(timeout=60)[0] for reader in readers] == ["found\n"] * 4


SERVED = {
    "a.tsv.gz": (gzip.compress(FORMS["tsv"]["a.tsv"].encode()), {}),
    "a.txt.zip": (zipped({"README": "", **FORMS["text"]}), {"in_paths": ["*.cs", "*.pl"], "in_ext": "txt"}),
    "a.zip": (zipped(FORMS["sgm"]), {"in_paths": ["a.cs.sgm", "a.pl.sgm"], "in_ext": "sgm"}),
}


@pytest.mark.parametrize("name", SERVED)
def test_mtdata_entries_load_in_either_direction(server, tmp_path, name):
    from mtdata.entry import Entry

    server.files[name], details = SERVED[name]
    entry = Entry("Test-toy-1-ces-pol", f"{server.url}/{name}", **details)

    def read(*languages):
        (tmp := tmp_path / "-".join(languages)).mkdir()
        return list(read_entry(entry, languages, tmp_path, tmp))

    assert read("cs", "pl")[0] == PAIRS[0] and len(read("pl")) == len(PAIRS)
    assert read("pl", "cs")[0] == PAIRS[0][::-1] and server.requests == 1
    with pytest.raises(CorpusError, match="not a corpus of de and pl"):
        read("de", "pl")


def test_a_monolingual_mtdata_entry_loads(server, tmp_path):
    from mtdata.entry import Entry

    server.files["news.pl.deduped.gz"] = gzip.compress(lines(1).encode())
    entry = Entry("Test-toy-1-pol", f"{server.url}/news.pl.deduped.gz", in_ext="txt")
    assert list(read_entry(entry, ["pl"], tmp_path, tmp_path)) == [(target,) for _, target in PAIRS]


@pytest.mark.slow
def test_the_papers_ids_are_in_mtdatas_index(tmp_path):
    data = yaml.safe_load((RECIPE.parent / "data" / "wmt19-cs-pl.yaml").read_bytes())
    identifiers = [entry["mtdata"] for entry in (data["train"] | data["mono"]).values()]
    script = "import sys; from smtnmt.corpus.mtdata import find_entry\n"
    script += "for identifier in sys.argv[1:]: print(find_entry(identifier, '.').did)"
    command = [sys.executable, "-c", script, *identifiers, "Statmt-europarl-99-ces-pol"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"MTDATA": str(tmp_path)})
    assert done.stdout.split() == identifiers
    assert "mtdata has no corpus Statmt-europarl-99-ces-pol" in done.stderr
