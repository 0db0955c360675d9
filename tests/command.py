"""Runs the real `smtnmt` command."""

import gzip
import subprocess
import sys
from pathlib import Path

RECIPE = Path(__file__).resolve().parents[1] / "recipes" / "cs-pl-pbsmt.yaml"
SMTNMT = [sys.executable, "-m", "smtnmt"]


def smtnmt(*arguments, text="", code=0, **options):
    stdin = text.encode() if isinstance(text, str) else text
    done = subprocess.run([*SMTNMT, *map(str, arguments)], input=stdin, capture_output=True, **options)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert done.returncode == code, done.stderr
    return done


def refusal(*arguments, **options):
    """The one message of a command that a user's mistake has stopped."""
    message = smtnmt(*arguments, code=2, **options).stderr
    assert "Traceback" not in message
    assert message.count("Error:") == 1
    return message


def lines_of(path):
    data = path.read_bytes()
    return (gzip.decompress(data) if path.suffix == ".gz" else data).decode().split("\n")[:-1]


def write(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path
