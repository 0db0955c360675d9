"""Installing Marian, from a stand-in for pymarian's wheel."""

import os
import subprocess
import zipfile

import pytest
import toy
from command import SMTNMT, refusal, smtnmt

from smtnmt.nmt.marian import environment
from smtnmt.nmt.marian.environment import VERSION


def write_wheel(folder, main=""):
    metadata = f"pymarian-{VERSION}.dist-info"
    with zipfile.ZipFile(folder / f"pymarian-{VERSION}-py3-none-any.whl", "w") as wheel:
        wheel.writestr("pymarian/__main__.py", main)
        wheel.writestr(f"{metadata}/METADATA", f"Metadata-Version: 2.1\nName: pymarian\nVersion: {VERSION}\n")
        wheel.writestr(f"{metadata}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{metadata}/RECORD", "")


@pytest.fixture
def wheels(tmp_path, monkeypatch):
    """The only place where pip may look. The user's data folder is a new one."""
    python = (environment.location() / "bin" / "python").resolve()
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}{python.parent}")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data żaba"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder := tmp_path / "wheels"))
    folder.mkdir()
    return folder


def test_two_processes_install_it_once_and_doctor_finds_it(wheels, spawn):
    write_wheel(wheels)
    assert "not installed" in smtnmt("doctor", "cs-pl-rnn").stdout.partition("Marian")[2].splitlines()[0]
    logs = [process.communicate()[1] for process in [spawn([*SMTNMT, "setup", "marian"]) for _ in range(2)]]
    assert "".join(logs).count("Installing Marian") == 1 and "GB" in "".join(logs) and "Error" not in "".join(logs)
    assert f"{VERSION}, in {environment.location()}" in smtnmt("doctor", "cs-pl-rnn").stdout


def test_an_installation_that_fails_or_is_killed_is_never_used(wheels, tmp_path):
    arguments = ["run", "cs-pl-rnn", "--size", "smoke", "--data", toy.write_data(tmp_path), "--cache", "cache"]
    arguments += ["--set", "neural.trainer=marian"]
    assert "Installing" not in smtnmt(*arguments, "--dry-run", cwd=tmp_path).stderr
    message = refusal(*arguments, cwd=tmp_path)
    assert "--marian DIR" in message and "No matching distribution" in message and "started" not in message
    write_wheel(wheels, "import os; os.kill(os.getppid(), 9)")
    assert subprocess.run([*SMTNMT, "setup", "marian"], capture_output=True).returncode == -9
    assert not environment.is_installed()
    write_wheel(wheels)
    smtnmt("setup", "marian")
    folder = environment.location()
    assert [path for path in folder.parent.iterdir() if path.is_dir()] == [folder]


def test_it_is_made_again_when_its_python_is_gone(wheels):
    write_wheel(wheels, "print('ready')")
    environment.install()
    (python := environment.location() / "bin" / "python").unlink()
    python.symlink_to(wheels / "gone")
    assert subprocess.check_output(environment.command(), text=True) == "ready\n"
