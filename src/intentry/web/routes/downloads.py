import json
import secrets
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Depends, Query
from fastapi.responses import FileResponse

from intentry.core.errors import NotFoundError
from intentry.core.wording import counted
from intentry.formats import WRITERS, BotChange, ExportReport
from intentry.formats.output import write_zip
from intentry.project.documents.reports import Document
from intentry.web.parameters import Id, Kept, Reader

router = APIRouter(prefix="/api", tags=["Downloads"])

_COPY_NUMBERS = 10**15
_MOST_NOTES = 10
_LONGEST_NOTE = 200
_NOTE_BYTES = 2000  # they travel in a header, and nginx allows 4 kB for all of those


def _scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="intentry-download-") as folder:
        yield Path(folder)


Scratch = Annotated[Path, Depends(_scratch_folder)]
"""A folder that lasts until the response has been sent."""


@dataclass(frozen=True)
class Downloads:
    documents: list[Document]
    exports: list[Document]


@dataclass(frozen=True)
class BotCopy:
    copy: int
    """Names it for the download."""
    changes: list[BotChange]
    remarks: list[str]


def _exports() -> list[Document]:
    return [Document(name, it.title, it.description, f"{name}{it.suffix}") for name, it in WRITERS.items()]


@router.get("/downloads")
def downloads(project: Reader) -> Downloads:
    return Downloads(project.reports.available(), _exports())


@router.get("/guide", response_class=FileResponse)
def guide(project: Reader, scratch: Scratch) -> FileResponse:
    """The annotation guide as one web page, with personal data masked."""
    return document(project, scratch, "guide")


@router.get("/documents/summary", response_class=FileResponse)
def summary(project: Reader, scratch: Scratch, by: Literal["day", "week", "month"] | None = None) -> FileResponse:
    """What customers ask about and what changed, as one web page, with personal data masked."""
    project.reports.summary(path := scratch / "summary.html", by=by)
    return _attachment(project.name, path)


@router.get("/documents/{name}", response_class=FileResponse)
def document(project: Reader, scratch: Scratch, name: str) -> FileResponse:
    """One of the documents in /api/downloads, with personal data masked."""
    path = scratch / _file_name(name, project.reports.available())
    project.reports.write(name, path)
    return _attachment(project.name, path)


@router.get("/exports/{name}", response_class=FileResponse)
def export(
    project: Reader, scratch: Scratch, name: str, inherited: bool = False, drafted: bool = False
) -> FileResponse:
    """The utterances and labels. The header Intentry-Notes lists, as JSON, what the format could not hold."""
    path = scratch / _file_name(name, _exports())
    report = project.export(name, path, inherited=inherited, drafted=drafted)
    if len(report.paths) > 1:
        path = path.with_suffix(".zip")
        write_zip(path, {each.name: each.read_bytes() for each in map(Path, report.paths)})
    return _attachment(project.name, path, _remarks(report))


@router.get("/uploads/{upload}/changes")
def bot_changes(project: Reader, uploads: Kept, upload: str, inherited: bool = False, drafted: bool = False) -> BotCopy:
    """Make an updated copy of an uploaded Rasa or Dialogflow ES bot, and say how it differs."""
    original, copy = uploads.path(upload), secrets.randbelow(_COPY_NUMBERS)
    report = project.export(None, _kept_copy(original, copy), into=original, inherited=inherited, drafted=drafted)
    return BotCopy(copy, list(report.changes), _remarks(report))


@router.get("/uploads/{upload}/updated", response_class=FileResponse)
def updated_bot(
    project: Reader,
    uploads: Kept,
    upload: str,
    inherited: bool = False,
    drafted: bool = False,
    copy: Annotated[int | None, Query(ge=0, lt=_COPY_NUMBERS)] = None,
) -> FileResponse:
    """The `copy` whose changes were listed, whatever has been labelled since; or else a new one."""
    notes = []
    if copy is None:
        made = bot_changes(project, uploads, upload, inherited, drafted)
        copy, notes = made.copy, [f"Made {counted(len(made.changes), 'change')} to a copy of your bot.", *made.remarks]
    if not (path := _kept_copy(uploads.path(upload), copy)).is_file():
        raise NotFoundError("The server no longer has that copy. Choose the bot again.")
    return _attachment(project.name, path, notes)


@router.get("/model", response_class=FileResponse)
def model(project: Reader, scratch: Scratch, run: Id | None = None) -> FileResponse:
    """A run's model folder (by default the latest's), zipped."""
    return _attachment(project.name, project.runs.download(scratch / "model.zip", run))


def _kept_copy(original: Path, copy: int) -> Path:
    """Beside the upload, so that it goes when that does."""
    return original.with_name(f"copy-{copy}") / original.name


def _file_name(name: str, offered: Sequence[Document]) -> str:
    for found in offered:
        if found.name == name:
            return found.file_name
    raise NotFoundError(f"There is no download {name!r}. Choose from {', '.join(found.name for found in offered)}.")


def _remarks(report: ExportReport) -> list[str]:
    return [
        *report.warnings,
        *(f"This still names a renamed or deleted intent: {place}" for place in report.stale),
        *(f"{what[:1].upper()}{what[1:]}: {count:,}." for what, count in report.losses.items()),
        *(f"Renamed {old} to {new}." for old, new in report.renamed.items()),
    ]


def _attachment(project_name: str, path: Path, notes: Sequence[str] = ()) -> FileResponse:
    name = f"{project_name}-{path.name}"
    shown = [note[:_LONGEST_NOTE] for note in notes[:_MOST_NOTES]]
    while len(json.dumps(shown)) > _NOTE_BYTES:
        shown.pop()
    if len(notes) > len(shown):
        shown.append(f"And {len(notes) - len(shown):,} more, which `intentry export` lists.")
    headers = {"Intentry-File-Name": quote(name), "Intentry-Notes": json.dumps(shown)}
    return FileResponse(path, filename=name, media_type="application/octet-stream", headers=headers)
