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


def download_kenlm(folder: Path) -> Path:
    """Fetches the pinned release with pip, which checks its hash and knows the user's package index."""
    if not any(folder.glob("kenlm-*.tar.gz")):
        options = ["--quiet", "--no-deps", "--no-binary=kenlm", "--no-build-isolation", "--require-hashes"]
        requirement = ROOT / "third_party" / "kenlm.txt"
        subprocess.run([sys.executable, "-m", "pip", "download", *options, "-r", requirement, "-d", folder], check=True)
    return next(folder.glob("kenlm-*.tar.gz"))


def cmeel_prefix(name: str) -> Path:
    return Path(str(distribution(name).locate_file("cmeel.prefix")))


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
            "BOOST_PREFIX": cmeel_prefix("cmeel-boost"),
            "EIGEN_PREFIX": cmeel_prefix("cmeel-eigen"),
            "KENLM_ARCHIVE": download_kenlm(ROOT / "build" / "downloads"),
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
