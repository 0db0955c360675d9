"""Whole runs that are stopped, starved, doubled or given changing input."""

import os
import resource
import shutil
import signal
import subprocess
from contextlib import suppress

import psutil
import pytest
import toy
from command import RECIPE, SMTNMT, lines_of, refusal, results_in, smtnmt, write
from engine.toy_steps import alive, wait_until


def arguments_for(data, folder, out="out"):
    return ["run", RECIPE, "--data", data, "--cache", folder / "cache", "--out", folder / out, "--tmp", folder / "tmp"]


@pytest.fixture
def start(spawn):
    return lambda arguments: spawn([*SMTNMT, *arguments], stdout=subprocess.DEVNULL)


def test_kills_all_along_a_run_lose_no_finished_step(start, trained, tmp_path):
    arguments, finished = arguments_for(trained.data, tmp_path), set()
    for attempt in range(40):
        with start(arguments) as run:
            log = [run.stderr.readline() for _ in range(9 + attempt)]
            run.kill()
        assert not finished & {line[9:].partition(": started")[0] for line in log}
        finished |= {line[9:].partition(": done")[0] for line in log if ": done" in line}
        if not log[-1]:
            break
    smtnmt(*arguments)
    assert attempt > 3 and results_in(tmp_path / "out") == results_in(trained.out)
    assert not list(tmp_path.glob("cache/work/*"))


def test_ctrl_c_ends_every_process(start, trained, tmp_path):
    with start([*arguments_for(trained.data, tmp_path), "--set", "tuning.restarts=10000"]) as run:
        next(line for line in run.stderr if "tune: started" in line and "pbsmt" in line)
        wait_until(lambda: len(psutil.Process(run.pid).children()) > 1)
        family = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(signal.SIGINT)
        assert run.wait(30) == 130 and "Traceback" not in run.stderr.read()
    assert not any(map(alive, family)) and not list(tmp_path.glob("tmp/*"))


def test_ctrl_c_does_not_wait_for_the_core(start, tmp_path):
    text = write(tmp_path / "text", [" ".join(map(str, range(2000)))] * 400)
    with start(["align", text, text, "--iterations", "100", "--threads", "1"]) as command:
        wait_until(lambda: psutil.Process(command.pid).cpu_times().user > 1.5)
        command.send_signal(signal.SIGINT)
        assert command.wait(30) == 130


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64k", "tmpfs", disk], capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root")
    yield lambda size: subprocess.run(["mount", "-o", f"remount,size={size}", disk], check=True)
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_is_named_at_every_stage_and_the_run_goes_on_afterwards(trained, tmp_path, small_disk):
    arguments = arguments_for(trained.data, tmp_path / "disk")
    for size in "64k", "400k", "900k", "1300k", "1700k":
        small_disk(size)
        assert any(word in refusal(*arguments) for word in ("space", "room"))
    small_disk("100m")
    assert "tokenise one.cs: started" not in smtnmt(*arguments).stderr
    assert results_in(tmp_path / "disk" / "out") == results_in(trained.out)


def test_a_file_that_cannot_be_written_whole_is_never_reused(trained, tmp_path):
    arguments = arguments_for(trained.data, tmp_path)
    refusal(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000)))
    smtnmt(*arguments)
    assert results_in(tmp_path / "out") == results_in(trained.out)


def test_two_runs_share_one_cache(start, trained, tmp_path):
    runs = [start(arguments_for(trained.data, tmp_path, out)) for out in ("first", "second")]
    logs = "".join(run.communicate()[1] for run in runs)
    assert [run.returncode for run in runs] == [0, 0] and logs.count("pbsmt: tune: done") == 1
    assert results_in(tmp_path / "first") == results_in(tmp_path / "second") == results_in(trained.out)


def test_an_edited_corpus_gives_a_new_result_beside_the_users_files(trained, tmp_path):
    shutil.copytree(trained.cache, tmp_path / "cache")
    arguments = arguments_for(toy.write_data(tmp_path), tmp_path)
    smtnmt(*arguments)
    mine = [write(tmp_path / "out" / name, ["mine"]) for name in ("notes", "pbsmt/notes", "pbsmt/model/notes")]
    before = (tmp_path / "test.cs").stat()
    write(tmp_path / "test.cs", lines_of(tmp_path / "test.cs")[::-1])
    os.utime(tmp_path / "test.cs", ns=(before.st_atime_ns, before.st_mtime_ns))
    smtnmt(*arguments)
    assert lines_of(tmp_path / "out/pbsmt/toy.pl") == lines_of(trained.out / "pbsmt/toy.pl")[::-1]
    assert all(lines_of(file) == ["mine"] for file in mine)


@pytest.mark.parametrize("command", ["run", "align", "tokenize", "doctor"])
def test_a_closed_pipe_ends_any_command_quietly(trained, command):
    arguments = {
        "run": [*trained.arguments[1:], "--dry-run"],
        "align": [trained.folder / "one.cs", trained.folder / "one.pl"],
        "tokenize": [trained.model],
        "doctor": [],
    }
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*SMTNMT, command, *arguments[command]], input=b"a\n", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.slow
def test_a_million_lines_keep_memory_flat(trained):
    pipes, sizes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}, []
    with subprocess.Popen([*SMTNMT, "translate", trained.model], **pipes) as process:
        for part in range(10):
            lines = (f"{toy.NOUNS[line % 30]} x{part}y{line}\n" for line in range(100_000))
            process.stdin.write("".join(lines).encode())
            with suppress(psutil.Error):
                sizes.append(psutil.Process(process.pid).memory_info().rss)
    assert process.returncode == 0 and max(sizes[5:]) < 1.2 * max(sizes[:5])
