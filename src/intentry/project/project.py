"""`Project`: every use case, by name."""

from importlib import import_module
from typing import Any

from intentry.project.workspace import Workspace

_FUNCTIONS = {
    "import_files": "importing",
    "import_datasets": "importing",
    "stats": "stats",
    "discover": "discovery",
    "search": "searching",
    "similar": "feedback",
    "train": "training",
    "guide": "guide",
    "export": "exporting",
    "copy_to": "copying",
}
_AREAS = "intents labels utterances history jobs clusters rules runs suggestions reports feedback queue sample notes agreement accounts"


class Project(Workspace):
    """One project: a SQLite file or a `postgresql://` URL. With `create`, a missing one is made."""

    def __getattr__(self, name: str) -> Any:
        if name in _FUNCTIONS:
            return getattr(import_module(f"intentry.project.{_FUNCTIONS[name]}"), name).__get__(self)
        if name in _AREAS.split():
            return getattr(import_module(f"intentry.project.{name}"), name.title())(self)
        raise AttributeError(name)
