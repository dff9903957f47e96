from fastapi import APIRouter
from pydantic import TypeAdapter

from intentry.core.errors import NotFoundError
from intentry.project.rules.drafts import Draft
from intentry.project.rules.effects import Effect
from intentry.project.rules.merging import Merged
from intentry.project.rules.problems import Problem
from intentry.store.actions import Outcome
from intentry.text.entities.proposals import Proposal
from intentry.text.preprocessor import Trace
from intentry.web.parameters import Id, Reader, Sent, Writer
from intentry.web.routes.jobs import JobStatus

router = APIRouter(prefix="/api", tags=["Rules"])

_PREVIEW_JOB = "rules.preview"


@router.get("/rules")
def rules(project: Reader) -> Draft:
    """The saved mappings, grammars and settings, as a draft to change and send back."""
    return project.rules.draft()


@router.post("/rules")
def save_rules(project: Writer, draft: Sent[Draft]) -> Outcome:
    """Regroup the families under the draft. No label moves."""
    return project.rules.save(draft)


@router.post("/rules/merge")
def merge_rules(project: Reader, draft: Sent[Draft]) -> Merged:
    """The draft's edits on top of the rules as they are now. Nothing is saved."""
    return project.rules.merge(draft)


@router.post("/rules/check")
def check_rules(project: Reader, draft: Sent[Draft]) -> list[Problem]:
    """The draft's mistakes, each with its place."""
    return project.rules.check(draft)


@router.post("/rules/try")
def try_rules(project: Reader, text: Sent[str], draft: Sent[Draft | None] = None) -> Trace:
    """A text after each stage, and the rules that fired."""
    return project.rules.explain(text, draft)


@router.post("/rules/preview")
def start_preview(project: Reader, draft: Sent[Draft]) -> JobStatus:
    """Find, in the background, which families would merge or split."""
    return JobStatus.of(project.jobs.start(_PREVIEW_JOB, draft=draft))


@router.get("/rules/preview/{job}")
def read_preview(project: Reader, job: Id) -> Effect:
    found = project.jobs.get(job)
    if found.kind != _PREVIEW_JOB or found.result is None:
        raise NotFoundError(f"Job {job} is not a finished preview. Start one, and wait for it to end.")
    return TypeAdapter(Effect).validate_python(found.result)


@router.get("/rules/proposals")
def proposals(project: Reader) -> list[Proposal]:
    """Possible entity types: words that fill the same slot in many families."""
    return project.rules.proposals()
