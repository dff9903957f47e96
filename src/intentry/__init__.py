"""From calls and chats to what people ask about, what changed, and a multi-intent detector."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

# Both libraries read these once, on import, and otherwise report usage to their makers.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

if TYPE_CHECKING:
    from intentry.core.errors import IntentryError
    from intentry.core.records import Dataset, Mark, Record
    from intentry.formats import ReadOptions
    from intentry.model.detector import Detector
    from intentry.project.exploring.feedback import Query
    from intentry.project.filters import Filter
    from intentry.project.project import Project
    from intentry.project.selection import Selection

__version__ = "0.2.0"
__all__ = [
    "Dataset",
    "Detector",
    "Filter",
    "IntentryError",
    "Mark",
    "Project",
    "Query",
    "ReadOptions",
    "Record",
    "Selection",
]

_HOMES = {
    "Dataset": "core.records",
    "Detector": "model.detector",
    "Filter": "project.filters",
    "IntentryError": "core.errors",
    "Mark": "core.records",
    "Project": "project.project",
    "Query": "project.exploring.feedback",
    "ReadOptions": "formats",
    "Record": "core.records",
    "Selection": "project.selection",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that a served detector never loads the store and `--help` loads neither."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
