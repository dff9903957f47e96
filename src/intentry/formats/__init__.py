"""One module per file format, in one registry."""

from intentry.formats.options import ReadOptions
from intentry.formats.reading import read

__all__ = ["ReadOptions", "read"]
