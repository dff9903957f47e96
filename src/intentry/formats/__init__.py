"""One module per file format, in one registry."""

from intentry.formats.options import ReadOptions
from intentry.formats.previews import Preview, preview
from intentry.formats.reading import read
from intentry.formats.receipts import Change, ExportReport
from intentry.formats.registry import READABLE, WRITABLE, WRITERS, write
from intentry.formats.streaming import stream_texts

__all__ = [
    "READABLE",
    "WRITABLE",
    "WRITERS",
    "Change",
    "ExportReport",
    "Preview",
    "ReadOptions",
    "preview",
    "read",
    "stream_texts",
    "write",
]
