"""Finding the request that a piece of feedback is about: in the log or, once its day is deleted, in the project."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from intentry.core.progress import note
from intentry.core.records import SERVER_LOG, ClientFeedback, Dataset, Record, Suggested
from intentry.core.wording import counted
from intentry.formats.server_log import ID_COLUMN
from intentry.project.workspace import Workspace

_PROPOSER = "feedback"


def with_feedback(workspace: Workspace, datasets: Sequence[Dataset]) -> list[Dataset]:
    """With each request's latest feedback among its suggestions. One that only the project has is added as a row."""
    logs = [dataset for dataset in datasets if dataset.format == SERVER_LOG]
    if not (feedback := [said for log in logs for said in log.feedback]):
        return list(datasets)
    logged = {record.external_id: record for log in logs for record in log.records}
    stored = {it.external_id: it for it in _stored(workspace, feedback) if it.external_id not in logged}
    heard = _latest(feedback, [*stored.values(), *logged.values()])

    def told(record: Record) -> Record:
        said = heard.get(record.external_id)
        return replace(record, suggested=(*record.suggested, said)) if said else record

    earlier = [record for key, record in stored.items() if key in heard]
    return [
        replace(it, records=list(map(told, earlier + it.records if it is logs[0] else it.records)))
        if it.format == SERVER_LOG
        else it
        for it in datasets
    ]


def _stored(workspace: Workspace, feedback: Sequence[ClientFeedback]) -> Iterable[Record]:
    table, wanted = workspace.store.utterances, {said.request_id for said in feedback}
    sources = [source.id for source in workspace.state().sources.values() if source.format == SERVER_LOG]
    return table.details([id_ for id_, cell in table.cells(sources, [ID_COLUMN]) if cell in wanted]).values()


def _latest(feedback: Sequence[ClientFeedback], requests: Sequence[Record]) -> dict[str | None, Suggested]:
    """By the request's key. A client may reuse ids, so feedback is for the last request before it with that id."""
    named: dict[tuple[str, str | None], list[Record]] = defaultdict(list)
    for request in sorted(requests, key=_time):
        for conversation in {None, request.conversation}:
            named[request.columns[ID_COLUMN], conversation].append(request)
    heard, strays = {}, 0
    for said in sorted(feedback, key=lambda said: said.at):
        candidates = named.get((said.request_id, said.conversation), [])
        if before := bisect_right(candidates, said.at, key=_time):
            heard[candidates[before - 1].external_id] = Suggested(_PROPOSER, dict.fromkeys(said.intents))
        else:
            strays += 1
    if strays:
        note(f"Passed over {counted(strays, 'piece')} of feedback whose request is in neither the log nor the project.")
    return heard


def _time(request: Record) -> float:
    return request.said_at or 0
