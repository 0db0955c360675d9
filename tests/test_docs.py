import csv
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import get_args

from pydantic import BaseModel

from smtnmt.systems.options import SystemOptions

ROOT = Path(__file__).resolve().parents[1]


def setting_rows(schema, prefix=""):
    for name, field in schema.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            yield from setting_rows(field.annotation, f"{name}.")
        else:
            choices = ", ".join(f"`{choice}`" for choice in get_args(field.annotation) if isinstance(choice, str))
            default = json.dumps(field.default).strip('"')
            yield f"| `{prefix}{name}` | `{default}` | {field.description}{choices and f' One of {choices}.'} |\n"


def test_the_reference_lists_every_setting():
    assert "".join(setting_rows(SystemOptions)) in (ROOT / "docs" / "recipes.md").read_text(encoding="utf-8")


def test_links_lead_to_files():
    for page in [ROOT / "README.md", ROOT / "third_party" / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_the_batch_script_of_the_evaluation_page_runs(trained, tmp_path):
    [script] = re.findall(
        r"```bash\n(.*?)```", (ROOT / "docs" / "evaluation.md").read_text(encoding="utf-8"), re.DOTALL
    )
    shutil.copytree(trained.out / "copy", tmp_path / "outputs" / "theirs")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "SMTNMT_CACHE": str(trained.cache)}
    subprocess.run(["bash", "-c", script, "-", trained.data, trained.model], cwd=tmp_path, env=environment, check=True)
    ours, theirs = csv.DictReader((tmp_path / "scores.csv").read_text(encoding="utf-8").splitlines())
    assert float(ours["bleu"]) > 90 and float(theirs["chrf++_p"]) < 0.05 and theirs["system"] == "outputs/theirs"
    assert "outputs/theirs & toy" in (tmp_path / "table.tex").read_text(encoding="utf-8")
    assert (tmp_path / "comparison.html").stat().st_size
