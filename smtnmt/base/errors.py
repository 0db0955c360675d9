"""The errors that the user can fix. Each message gives the place, the cause and the next action."""

from smtnmt.base.addresses import hide_secrets


class SmtnmtError(Exception):
    """The base of every error that the command line reports as one message, with exit code 2."""

    def __str__(self) -> str:
        return hide_secrets(super().__str__())


class CorpusError(SmtnmtError):
    """A text file is missing, unreadable or inconsistent with its partner."""


class RecipeError(SmtnmtError):
    """A recipe, data file or setting is wrong."""


class ModelError(SmtnmtError):
    """A model folder, table or `moses.ini` is missing, damaged or unsupported."""


class ToolError(SmtnmtError):
    """An outside program is missing or failed."""


class TrainingError(SmtnmtError):
    """The data cannot give the model that was asked for."""
