"""What a recipe may hold."""

from typing import Annotated

from pydantic import Field

from smtnmt.base.settings import RelativePath, Settings
from smtnmt.recipe.names import safe_name
from smtnmt.systems.compose import COPY
from smtnmt.systems.options import SystemOptions

HELD_OUT_FOLDER = "held-out"


class Paper(Settings):
    """Published figures, to show beside ours. They are text, so that they keep their digits and marks."""

    name: str
    data: str = Field(description="The `name` of the data file that holds the paper's own data.")
    bleu: dict[str, dict[str, str]] = Field({}, description="By system and test set.")
    expansion: dict[str, str] = Field({}, description="Length after BPE as a percentage, by corpus.")
    note: str = ""


class Recipe(SystemOptions):
    """The system settings at the top are defaults for each of the `systems`."""

    data: RelativePath | None = Field(None, description="The data file to use without --data.")
    systems: dict[Annotated[str, safe_name(COPY, HELD_OUT_FOLDER, "results.json")], SystemOptions] = Field(
        min_length=1, description="The systems by name, each with the settings in which it differs."
    )
    paper: Paper | None = None
