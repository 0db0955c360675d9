"""Builds the compiled core and KenLM's programs with CMake, and packs the recipes. The rest is in pyproject.toml."""

import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import distribution, files
from pathlib import Path

import pybind11
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent
DOWNLOADS = ROOT / "build" / "downloads"
BOOST_VERSION = "1.90.0"


def download(pattern: str, *arguments: str | Path) -> Path:
    """Fetches a file, unless it is there, with pip, which knows the user's package index."""
    if not any(DOWNLOADS.glob(pattern)):
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", DOWNLOADS]
        subprocess.run([*pip, *arguments], check=True)
    return next(DOWNLOADS.glob(pattern))


def kenlm_archive() -> Path:
    pinned = ["--require-hashes", "--requirement", ROOT / "third_party" / "kenlm.txt"]
    return download("kenlm-*.tar.gz", "--no-binary=kenlm", "--no-build-isolation", *pinned)


def boost_prefix() -> Path:
    """Boost's headers and libraries. They have no wheel for Python 3.15, but those that we use need no Python."""
    folder = ROOT / "build" / f"boost-{BOOST_VERSION}"
    if not folder.exists():
        options = ["--python-version=3.14", "--only-binary=:all:"]
        wheel = download(f"cmeel_boost-{BOOST_VERSION}-*.whl", *options, f"cmeel-boost=={BOOST_VERSION}")
        shutil.unpack_archive(wheel, draft := ROOT / "build" / "boost-draft", "zip")
        draft.rename(folder)
    return folder / "cmeel.prefix"


class BuildWithCMake(build_ext):
    def run(self) -> None:
        package = Path(self.get_ext_fullpath("smtnmt._core")).resolve().parent
        build = ROOT / "build" / f"cmake-{sysconfig.get_config_var('SOABI')}"
        settings = {
            "CMAKE_BUILD_TYPE": "Release",
            "CMAKE_INSTALL_PREFIX": package,
            "Python_EXECUTABLE": sys.executable,
            "pybind11_DIR": pybind11.get_cmake_dir(),
            "PYBIND11_LICENSE": next(file.locate() for file in files("pybind11") if file.name == "LICENSE"),
            "BOOST_PREFIX": boost_prefix(),
            "EIGEN_PREFIX": distribution("cmeel-eigen").locate_file("cmeel.prefix"),
            "KENLM_ARCHIVE": kenlm_archive(),
        }
        definitions = [f"-D{name}={value}" for name, value in settings.items()]
        subprocess.run(["cmake", "-G", "Ninja", "-S", ROOT, "-B", build, *definitions], check=True)
        subprocess.run(["cmake", "--build", build, "--target", "install"], check=True)


class BuildWithRecipes(build_py):
    def run(self) -> None:
        super().run()
        if not self.editable_mode:
            shutil.rmtree(copy := Path(self.build_lib, "smtnmt", "recipes"), ignore_errors=True)
            shutil.copytree(ROOT / "recipes", copy)


setup(
    ext_modules=[Extension("smtnmt._core", sources=[])],
    cmdclass={"build_ext": BuildWithCMake, "build_py": BuildWithRecipes},
)
