"""The annotation guide as a Word document, built on named styles so that a team can restyle it."""

import io
from collections.abc import Iterable, Sequence
from datetime import datetime, time
from pathlib import Path
from typing import Any

from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor

from intentry.report.guide import (
    ENTITIES_MEANING,
    LABELLING_RULES,
    OUT_OF_SCOPE_MEANING,
    Entry,
    Guide,
    GuideExample,
    Reference,
)
from intentry.report.wording import one_line, paragraphs, percent

_INK, _ACCENT, _QUIET, _LINE = "1C2430", "0F5C63", "5B6675", "D5DAE1"
_TEXT_WIDTH = 16.6  # cm

# Name: size, colour, bold, space before, space after.
_STYLES = {
    "Normal": (10.5, _INK, False, 0, 6),
    "Title": (28, _INK, True, 0, 4),
    "Subtitle": (14, _ACCENT, False, 24, 2),
    "Heading 1": (18, _INK, True, 22, 6),
    "Heading 2": (14, _ACCENT, True, 22, 1),
    "Heading 3": (10, _QUIET, True, 9, 3),
    "Note": (9, _QUIET, False, 0, 6),
    "Table Text": (9.5, _INK, False, 3, 3),
    "Table Heading": (9, _QUIET, True, 3, 3),
    "Footer": (8.5, _QUIET, False, 0, 0),
}


def write_guide_word(guide: Guide, path: Path) -> None:
    writer = _Writer(guide)
    writer.opening()
    writer.contents()
    for domain, entries in guide.domains:
        writer.paragraph(domain, "Heading 1")
        for entry in entries:
            writer.entry(entry)
    writer.closing()
    # In memory, since python-docx leaves its archive open after a failed write, to fail again when it is collected.
    writer.document.save(archive := io.BytesIO())
    path.write_bytes(archive.getvalue())


class _Writer:
    def __init__(self, guide: Guide) -> None:
        self.guide = guide
        self.document: Any = Document()
        self._set_styles()
        self._set_page()
        # Appending searches the whole body for its end each time; inserting before a last paragraph does not.
        self._end = self.document.add_paragraph()
        self._style_ids = {style.name: style.style_id for style in self.document.styles}

    def opening(self) -> None:
        self.paragraph("Annotation guide", "Subtitle")
        self.paragraph(self.guide.project, "Title")
        self.paragraph(self.guide.edition, "Note")
        if self.guide.instructions:
            self.paragraph("Instructions", "Heading 1")
            self.prose(self.guide.instructions)
        self.paragraph("How to label", "Heading 1")
        for rule, rest in LABELLING_RULES:
            line = self.paragraph("", "List Number")
            line.add_run(rule).bold = True
            line.add_run(f" {rest}")
        self.paragraph(" ".join(self.guide.notes), "Note")

    def contents(self) -> None:
        self.paragraph("Contents", "Heading 1")
        for domain, entries in self.guide.domains:
            rows = [
                (entry, entry.description, "" if entry.share is None else percent(entry.share)) for entry in entries
            ]
            self.table({domain: 0.4, "Description": 0.5, "Share" if self.guide.has_shares else "": 0.1}, rows)

    def entry(self, entry: Entry) -> None:
        heading = self.paragraph(f"{entry.number}  {entry.name}", "Heading 2")
        mark = str(self.guide.entries.index(entry))
        heading._p.insert(1, _element("bookmarkStart", id=mark, name=_bookmark(entry)))
        heading._p.append(_element("bookmarkEnd", id=mark))
        self.paragraph(entry.size(self.guide.basis), "Note").paragraph_format.keep_with_next = True
        self.prose(entry.description)
        for title, text in (
            ("Includes", entry.includes),
            ("Excludes", entry.excludes),
            ("Distinguishing phrases", " · ".join(entry.phrases)),
        ):
            if text:
                self.prose(text, title)
        self.examples("Examples", entry.examples)
        self.examples("Near misses: no", entry.near_misses, "belongs to")
        if entry.contrasts:
            self.paragraph("Not to be confused with", "Heading 3")
            rows = [(pair.other, pair.theirs, pair.ours) for pair in entry.contrasts]
            self.table({"Other intent": 0.3, "Belongs there": 0.35, "Belongs here": 0.35}, rows)
        self.examples("Together with other intents", entry.combinations)

    def closing(self) -> None:
        self.paragraph("Out of scope", "Heading 1")
        found = self.guide.out_of_scope
        self.paragraph(OUT_OF_SCOPE_MEANING if found else "No utterance has been marked out of scope yet.")
        for text in found:
            self.paragraph(text, "List Bullet")
        if self.guide.entity_types:
            self.paragraph("Entity types", "Heading 1")
            self.paragraph(ENTITIES_MEANING).paragraph_format.keep_with_next = True
            self.table({"Type": 0.3, "Examples": 0.7}, [(kind.name, kind.shown) for kind in self.guide.entity_types])

    def examples(self, title: str, examples: Sequence[GuideExample], relation: str = "also") -> None:
        if examples:
            self.paragraph(title, "Heading 3")
        for example in examples:
            line = self.paragraph(example.text, "List Bullet")
            line.paragraph_format.keep_with_next = example is not examples[-1]
            if example.pinned:
                line.add_run("  (pinned)").font.color.rgb = RGBColor.from_string(_QUIET)
            for number, other in enumerate(example.others):
                line.add_run(", " if number else f" — {relation} ").font.color.rgb = RGBColor.from_string(_QUIET)
                _add_link(line, other)

    def prose(self, text: str, title: str = "") -> None:
        blocks = paragraphs(text)
        if title:
            opening = self.paragraph("")
            opening.add_run(f"{title}: ").bold = True
            if blocks and not blocks[0][0]:
                opening.add_run("\n".join(blocks.pop(0)[1]))
        for is_list, lines in blocks:
            if is_list:
                for line in lines:
                    self.paragraph(line, "List Bullet")
            else:
                self.paragraph("").add_run("\n".join(lines))

    def paragraph(self, text: str, style: str = "Normal") -> Any:
        paragraph = self._end.insert_paragraph_before(one_line(text))
        paragraph._p.style = self._style_ids[style]  # assigning by name searches every style, every time
        return paragraph

    def table(self, widths: dict[str, float], rows: Iterable[Sequence[str | Entry | Reference]]) -> None:
        table = self.document.add_table(0, len(widths))
        self._end._p.addprevious(table._tbl)
        table.autofit = False
        borders = _element("tblBorders")
        borders.extend(_element(edge, val="single", sz="4", color=_LINE) for edge in ("bottom", "insideH"))
        table._tbl.tblPr.find(qn("w:tblLayout")).addprevious(borders)
        for column, width in zip(table.columns, widths.values(), strict=True):
            column.width = Cm(width * _TEXT_WIDTH)
        for number, values in enumerate([list(widths), *rows]):
            row = table.add_row()
            row._tr.get_or_add_trPr().append(_element("cantSplit" if number else "tblHeader"))
            for cell, value in zip(row.cells, values, strict=True):
                paragraph = cell.paragraphs[0]
                paragraph._p.style = self._style_ids["Table Text" if number else "Table Heading"]
                if isinstance(value, str):
                    paragraph.add_run(one_line(value))
                else:
                    _add_link(paragraph, value)
        self.paragraph("", "Footer")  # Word joins two tables that touch

    def _set_styles(self) -> None:
        styles = self.document.styles
        for name, (size, colour, bold, before, after) in _STYLES.items():
            if name not in styles:
                styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
            font, spacing = styles[name].font, styles[name].paragraph_format
            font.size, font.bold, font.italic, font.color.rgb = Pt(size), bold, False, RGBColor.from_string(colour)
            spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.05
            styles[name].element.rPr._remove_rFonts()  # the template's theme font would win over a named one
            font.name = "Calibri"
        styles["Table Heading"].paragraph_format.keep_with_next = True
        title = styles["Title"].element.pPr
        title.remove(title.find(qn("w:pBdr")))

    def _set_page(self) -> None:
        page = self.document.sections[0]
        page.page_width, page.page_height = Cm(21), Cm(29.7)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2.2)
        title = one_line(f"{self.guide.project}: annotation guide")
        footer = page.footer.paragraphs[0]
        footer.add_run(f"{title} · Revision {self.guide.revision} · Page ")
        footer._p.append(_element("fldSimple", instr="PAGE"))
        about = self.document.core_properties
        about.title, about.author, about.comments, about.last_modified_by = title[:255], "", "", ""
        about.created = about.modified = datetime.combine(self.guide.date, time())


def _add_link(paragraph: Any, intent: Entry | Reference) -> None:
    run = paragraph.add_run(one_line(f"{intent.number} {intent.name}"))
    run.font.color.rgb = RGBColor.from_string(_ACCENT)
    link = _element("hyperlink", anchor=_bookmark(intent))
    link.append(run._r)
    paragraph._p.append(link)


def _bookmark(intent: Entry | Reference) -> str:
    return "intent_" + intent.number.replace(".", "_")


def _element(tag: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})
