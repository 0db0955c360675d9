import json
import re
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
