from dataclasses import dataclass

from fastapi import APIRouter, Request

from intentry.formats import ReadOptions, preview
from intentry.formats.previews import FilePreview
from intentry.project.stats import Stats
from intentry.web.parameters import Kept, Reader, Sent, Words
from intentry.web.routes.jobs import JobStatus
from intentry.web.uploads import MAX_UPLOAD_SIZE

router = APIRouter(prefix="/api", tags=["Import"])

_FILE_BODY = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


@dataclass(frozen=True)
class Upload:
    id: str
    name: str


@router.get("/stats")
def stats(project: Reader) -> Stats:
    """Counts, sources, and the reduction at each stage of preprocessing."""
    return project.stats()


@router.post("/uploads", max_body_size=MAX_UPLOAD_SIZE, openapi_extra={"requestBody": _FILE_BODY})
async def upload_file(request: Request, uploads: Kept, name: Words) -> Upload:
    """Keep the body as a file, to preview and import within the hour."""
    return Upload(await uploads.add(name, request.stream()), name)


@router.post("/uploads/{upload}/preview")
def preview_upload(uploads: Kept, upload: str, options: Sent[ReadOptions]) -> FilePreview:
    """Its first rows, and what an import with these options would find."""
    return preview(uploads.path(upload), options)


@router.post("/import")
def start_import(
    project: Reader, kept: Kept, uploads: Sent[list[str]], options: Sent[ReadOptions], language: Sent[str | None] = None
) -> JobStatus:
    """Import the files, all or none, in the background."""
    paths = [kept.path(upload) for upload in uploads]
    return JobStatus.of(project.jobs.start("import_files", paths=paths, options=options, language=language))
