"""The Python environment that pymarian runs in. It has wheels only up to Python 3.12, so it cannot share ours."""

import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from smtnmt.base import progress
from smtnmt.base.durable import replace_durably
from smtnmt.base.errors import ToolError
from smtnmt.base.programs import failure, run_program

VERSION = "1.12.42"
LIBRARIES = (f"pymarian=={VERSION}",)

_SIZE = "a download of 0.6 GB, and 1 GB on disk"
_PYTHON = "3.12"
_OWN_BUILD = "Or build Marian yourself, and name its folder with --marian DIR."
_PROGRESS = re.compile(r"Progress (\d+) of (\d+)")
_LARGE = 50_000_000  # Bytes. Smaller downloads show no progress.

type Tell = Callable[[str], None]


def location() -> Path:
    """The environment's folder, in the user's data folder."""
    import platformdirs

    return platformdirs.user_data_path("smtnmt").absolute() / f"marian-{VERSION}"


def is_installed() -> bool:
    """Whether the environment works. It gets its name only when complete, and its `python` is a link that may break."""
    return _python_in(location()).exists()


def status() -> str:
    """What `doctor` says of Marian."""
    if is_installed():
        return f"{VERSION}, in {location()}"
    return f"not installed; its first use, or `smtnmt setup marian`, installs it ({_SIZE})"


def command() -> list[str]:
    """The arguments that start Marian, which is installed first if need be."""
    install()
    return _command_in(location())


def require() -> None:
    """Raises ToolError on a platform for which pymarian has no wheel."""
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise ToolError(
            "Training a network, or running an ensemble or an RNN, needs Marian, and pymarian has wheels only for "
            "Linux on x86-64. Build Marian yourself, and name its folder with --marian DIR."
        )


def install(tell: Tell = progress.tell) -> None:
    """Makes the environment, unless it is there. Any number of processes may ask at once."""
    if is_installed():
        return
    import filelock

    require()
    folder = location()
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(folder.parent / "marian.lock")
        try:
            held = lock.acquire(blocking=False)
        except filelock.Timeout:
            tell("Waiting for another process, which is installing Marian.")
            held = lock.acquire()
        with held:
            if not is_installed():
                tell(f"Installing Marian in {folder}. This is done once: {_SIZE}.")
                _make(folder, tell)
                tell("Marian is installed.")
    except (ToolError, OSError) as cause:
        raise ToolError(
            f"Marian could not be installed in {folder}: {str(cause).rstrip('.')}.\n"
            f"Mend that and run `smtnmt setup marian`, on a machine with a network. {_OWN_BUILD}"
        ) from None


def _make(folder: Path, tell: Tell) -> None:
    # The lock may hold only within one node of a cluster, so other nodes' drafts may be live.
    prefix = f"draft-{platform.node()}@"
    for abandoned in folder.parent.glob(f"{prefix}*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    draft = folder.with_name(f"{prefix}{os.getpid()}")
    try:
        run_program([_find_python(folder.parent, tell), "-I", "-m", "venv", "--without-pip", draft])
        _install_pymarian(draft, tell)
        run_program([*_command_in(draft), "--version"])
        if not is_installed():
            shutil.rmtree(folder, ignore_errors=True)
            replace_durably(draft, folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _install_pymarian(environment: Path, tell: Tell) -> None:
    """Installs pymarian with our own pip, so that the user's index settings hold."""
    if (settings := Path(sys.prefix, "pip.conf")).exists():
        (environment / settings.name).symlink_to(settings)
    pip = [sys.executable, "-P", "-m", "pip", "--python", str(_python_in(environment)), "install", *LIBRARIES]
    options = ["--only-binary=:all:", "--no-user", "--no-cache-dir", "--no-input", "--progress-bar=raw"]
    # What pip finds on our PYTHONPATH, it would not install.
    variables = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONHOME")}
    log, shown = [], 0
    with subprocess.Popen(
        pip + options,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=variables,
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or ():
                if (counts := _PROGRESS.match(line)) is None:
                    log.append(line)
                    continue
                done, total = map(int, counts.groups())
                if total > _LARGE and (tenths := 10 * done // total) > shown:
                    shown = tenths
                    tell(f"  {done // 10**6:,} of {total // 10**6:,} MB downloaded")
        except BaseException:
            process.kill()
            raise
    if process.returncode:
        raise failure("pip", process.returncode, "".join(log))


def _find_python(data: Path, tell: Tell) -> Path:
    """A Python for pymarian: one that is installed, or else one that uv fetches into the data folder."""
    if found := _first_working(data):
        return found
    try:
        from uv import find_uv_bin
    except ImportError:
        raise ToolError(
            f"it needs Python {_PYTHON}. Install that, or smtnmt's extra `nmt`, whose uv can fetch it"
        ) from None
    tell(f"  No Python {_PYTHON} is installed, so uv fetches one.")
    try:
        run_program([find_uv_bin(), "python", "install", _PYTHON, "--install-dir", data / "python", "--no-bin"])
    except ToolError as cause:
        raise ToolError(f"it needs Python {_PYTHON}. None is installed, and none can be fetched: {cause}") from None
    if found := _first_working(data):
        return found
    raise ToolError(f"the Python {_PYTHON} in {data / 'python'} does not run. Install another")


def _candidates(data: Path) -> Iterator[Path]:
    """Where such a Python may be: on PATH, and where pyenv and uv keep theirs."""
    import platformdirs

    name = f"python{_PYTHON}"
    yield from (Path(folder, name) for folder in os.get_exec_path() if Path(folder).is_absolute())
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv", "versions")
    for folder in pyenv, platformdirs.user_data_path("uv") / "python", data / "python":
        yield from sorted(folder.glob(f"*/bin/{name}"), reverse=True)


def _first_working(data: Path) -> Path | None:
    """The real program behind the first candidate that runs. A shim or a virtual environment may not last."""
    probe = f"import sys, venv; assert sys.implementation.cache_tag == 'cpython-{_PYTHON.replace('.', '')}'; "
    probe += "print(sys._base_executable)"
    for candidate in _candidates(data):
        with suppress(ToolError):
            # A pyenv shim runs only the version that is active.
            log = run_program([candidate, "-I", "-c", probe], env={"PYENV_VERSION": _PYTHON})
            return Path(log.splitlines()[-1])
    return None


def _python_in(environment: Path) -> Path:
    return environment / "bin" / "python"


def _command_in(environment: Path) -> list[str]:
    """Marian's command. It is isolated, so that nothing on PYTHONPATH stands in for its modules."""
    return [str(_python_in(environment)), "-I", "-m", "pymarian"]
