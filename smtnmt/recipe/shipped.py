"""The recipes that come with smtnmt."""

from pathlib import Path

from smtnmt.base.errors import RecipeError

_PACKAGE = Path(__file__).resolve().parents[1]
# A built package holds a copy of the checkout's folder.
SHIPPED = _PACKAGE / "recipes" if (_PACKAGE / "recipes").is_dir() else _PACKAGE.parent / "recipes"


def shipped_names() -> list[str]:
    """The names of the shipped recipes, such as `cs-pl-best`."""
    return sorted(path.stem for path in SHIPPED.glob("*.yaml"))


def shipped_recipe(name: str) -> Path | None:
    """The file of the shipped recipe with this name, if there is one."""
    return SHIPPED / f"{stem}.yaml" if (stem := name.removesuffix(".yaml")) in shipped_names() else None


def find_recipe(given: Path) -> Path:
    """The recipe that a command line names: a file, or else the shipped recipe of that bare name."""
    if given.is_file() or len(given.parts) != 1:
        return given
    if found := shipped_recipe(given.name):
        return found
    raise RecipeError(f"{given} is no file, and none of the shipped recipes: {', '.join(shipped_names())}.")
