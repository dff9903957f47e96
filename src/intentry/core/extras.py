"""Optional dependencies, which fail when used and name the extra that brings them."""

from importlib import import_module
from types import ModuleType

from intentry.core.errors import UnavailableError


def import_extra(module: str, *, extra: str, needed_for: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise UnavailableError(
            f'{needed_for} needs the {extra!r} extra. In Intentry\'s folder, run: pip install ".[{extra}]"'
        ) from error
