from dataclasses import dataclass

from fastapi import APIRouter, Request

from intentry.formats import READABLE, ReadOptions, limits
from intentry.project.intake.preview import ImportPreview, preview_import
from intentry.project.stats import Stats
from intentry.web.parameters import Kept, Reader, Sent, Words
from intentry.web.routes.jobs import JobStatus

router = APIRouter(prefix="/api", tags=["Import"])

_FILE_BODY = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


@dataclass(frozen=True)
class Upload:
    id: str
    name: str


@dataclass(frozen=True)
class Importable:
    formats: tuple[str, ...]
    max_bytes: int


@router.get("/stats")
def stats(project: Reader) -> Stats:
    """Counts, sources, and the reduction at each stage of preprocessing."""
    return project.stats()


@router.post("/uploads", max_body_size=limits.MAX_BYTES, openapi_extra={"requestBody": _FILE_BODY})
async def upload_file(request: Request, uploads: Kept, name: Words) -> Upload:
    """Keep the body as a file, to preview and import within the hour."""
    return Upload(await uploads.add(name, request.stream()), name)


@router.post("/uploads/{upload}/preview")
def preview_upload(project: Reader, uploads: Kept, upload: str, options: Sent[ReadOptions]) -> ImportPreview:
    """Its first rows, and what importing it alone with these options would do."""
    return preview_import(project.workspace, [uploads.path(upload)], options)[0]


@router.get("/import")
def importable() -> Importable:
    """The formats that can be read, and the size of the largest file."""
    return Importable(READABLE, limits.MAX_BYTES)


@router.post("/import/preview")
def preview(
    project: Reader, kept: Kept, uploads: Sent[list[str]], options: Sent[ReadOptions | list[ReadOptions]]
) -> list[ImportPreview]:
    """For each file, its first rows and what importing these files in this order would do."""
    return preview_import(project.workspace, [kept.path(upload) for upload in uploads], options)


@router.post("/import")
def start_import(
    project: Reader,
    kept: Kept,
    uploads: Sent[list[str]],
    options: Sent[ReadOptions | list[ReadOptions]],
    language: Sent[str | None] = None,
) -> JobStatus:
    """Import the files, all or none, in the background. The options are for all, or a list with those of each."""
    paths = [kept.path(upload) for upload in uploads]
    return JobStatus.of(project.jobs.start("import_files", paths=paths, options=options, language=language))
