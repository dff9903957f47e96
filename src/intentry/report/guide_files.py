"""The kinds of file that an annotation guide can be."""

from collections.abc import Callable
from pathlib import Path

from intentry.core.errors import InputError
from intentry.report.guide import Guide
from intentry.report.guide_html import guide_html
from intentry.report.guide_markdown import guide_markdown


def writer_for(path: Path) -> Callable[[Guide, Path], object]:
    match path.suffix.lower():
        case ".html" | ".htm":
            return lambda guide, target: target.write_text(guide_html(guide), encoding="utf-8")
        case ".md" | ".markdown":
            return lambda guide, target: target.write_text(guide_markdown(guide), encoding="utf-8")
        case ".docx":
            from intentry.report.guide_word import write_guide_word

            return write_guide_word
    raise InputError(
        f"A guide cannot be written as {path.name}. End the name in .html, .md or .docx; for a PDF, print the HTML."
    )
