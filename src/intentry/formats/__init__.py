"""One module per file format, in one registry."""

from intentry.formats.export_report import BotChange, ExportReport
from intentry.formats.options import ReadOptions
from intentry.formats.previews import FilePreview, preview
from intentry.formats.reading import read, stream, stream_by_file, stream_texts
from intentry.formats.registry import READABLE, WRITABLE, WRITERS, write

__all__ = [
    "READABLE",
    "WRITABLE",
    "WRITERS",
    "BotChange",
    "ExportReport",
    "FilePreview",
    "ReadOptions",
    "preview",
    "read",
    "stream",
    "stream_by_file",
    "stream_texts",
    "write",
]
