"""From a log of what customers said to intents, an annotation guide and a multi-intent detector."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

# Both libraries read these once, on import, and otherwise report usage to their makers.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

if TYPE_CHECKING:
    from intentry.core.errors import IntentryError
    from intentry.core.records import Record
    from intentry.model.detector import Detector
    from intentry.project.project import Project

__version__ = "0.1.0"
__all__ = ["Detector", "IntentryError", "Project", "Record"]

_HOMES = {
    "Detector": "model.detector",
    "IntentryError": "core.errors",
    "Project": "project.project",
    "Record": "core.records",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that a served detector never loads the store and `--help` loads neither."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
