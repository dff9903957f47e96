"""A project's utterances and labels, written for a spreadsheet or for another platform."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from intentry.core.errors import ConflictError, InputError, TooFewExamplesError
from intentry.core.progress import step
from intentry.core.records import Dataset, Mark, Record, SourceKind
from intentry.formats import WRITABLE, ExportReport, write
from intentry.formats.bots.into import UPDATABLE, check_not_a_bot, write_into
from intentry.formats.bots.updates import ProjectLabels
from intentry.formats.export_report import ONLY_DRAFTED, ONLY_INHERITED
from intentry.formats.registry import BOTS, TABLES, format_named
from intentry.project.filters import Conditions, Filter, When
from intentry.project.opinions import DRAFT, Origin
from intentry.project.records import records_of
from intentry.project.workspace import Workspace

_BY_SUFFIX = {".csv": "csv", ".jsonl": "jsonl", ".xlsx": "xlsx", ".yml": "rasa", ".yaml": "rasa"}


def export(
    workspace: Workspace,
    format: str | None,
    path: str | Path,
    *,
    into: str | Path | None = None,
    source: str | int | None = None,
    column: Conditions = None,
    since: When = None,
    until: When = None,
    inherited: bool = False,
    drafted: bool = False,
) -> ExportReport:
    """Write the utterances, in import order, and report whatever the format cannot hold.

    `format` may be None where `into` or the suffix of `path` shows it. With `into`, the result is a copy of that Rasa
    or Dialogflow ES bot with the project's changes to its examples. `source`, `column`, `since` and `until` narrow it,
    as in a `Filter`. A bot gets the labels that utterances only inherited from their families if `inherited` asks for
    them. A table marks the labels that are only drafted, and any other format gets them if `drafted` asks for them.
    """
    path = Path(path).expanduser()
    if str(path) == "-" or (path.exists() and not path.is_file() and not path.is_dir()):
        raise InputError(f"An export is written to a file, and {path} is not one. Name a file.", options=["output"])
    _check_not_a_project(workspace, path)
    if into is None:
        format = _format(format, path)
        check_not_a_bot(path)
    with step("Exporting"):
        dataset = _dataset(workspace, Filter(source=source, column=column, since=since, until=until))
        losses = Counter[str]()
        disputed = {record.id for record in dataset.records}.intersection(workspace.state().labels.disputed().tolist())
        if into is None and format in TABLES:
            dataset = _marking_drafted(workspace, dataset)
        elif not drafted:
            dataset = _without_drafted(workspace, dataset, losses)
            has_examples = any(it.intents or it.mark is Mark.OUT_OF_SCOPE for it in dataset.records)
            if into is None and format in BOTS and losses[ONLY_DRAFTED] and not has_examples:
                problem = "All the labels are only drafted. Confirm some, or ask for drafted labels too."
                raise TooFewExamplesError(problem, options=["drafted"])
        if not inherited and (into is not None or format in BOTS):
            dataset = _without_inherited(workspace, dataset, losses)
        if into is not None:
            report = write_into(_project_labels(workspace, dataset), Path(into).expanduser(), path, format)
        else:
            report = write(_with_places(workspace, dataset) if format in TABLES else dataset, str(format), path)
    losses["utterances whose disputed labels are left out"] = len(disputed)
    return replace(report, losses=report.losses | +losses)


def _format(format: str | None, path: Path) -> str:
    if format is None and path.suffix.lower() not in _BY_SUFFIX:
        raise InputError(f"Name the format of {path.name}: {', '.join(WRITABLE)}.", options=["to"])
    return format_named(format or _BY_SUFFIX[path.suffix.lower()], WRITABLE)


def _check_not_a_project(workspace: Workspace, path: Path) -> None:
    own = workspace.store.location.path
    is_database = own is not None and str(path.resolve()) in {f"{own.resolve()}{end}" for end in ("", "-wal", "-shm")}
    # This project's own file is never opened here: closing it again would release SQLite's locks on it.
    if not is_database and path.is_file():
        is_database = (own is not None and path.samefile(own)) or _is_sqlite(path)
    if is_database:
        raise ConflictError(f"{path} is a project, and an export would destroy it. Write to another name.")


def _is_sqlite(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def _dataset(workspace: Workspace, where: Filter) -> Dataset:
    corpus, state, settings = workspace.corpus(), workspace.state(), workspace.text_settings()
    ids = corpus.ids[where.rows(workspace, corpus)].tolist()
    return Dataset(
        name=workspace.name,
        format="project",
        records=records_of(workspace, ids, details=True),
        intents=sorted((intent.info() for intent in state.intents.values()), key=lambda intent: intent.name),
        value_lists=settings.value_lists,
        language=settings.language,
    )


def _with_places(workspace: Workspace, dataset: Dataset) -> Dataset:
    """Add each utterance's cluster and, if there are several, its source."""
    from intentry.project.exploring.clusters import Clusters

    cluster_of, source_of = Clusters(workspace).by_utterance(), _source_ids(workspace)
    sources = workspace.state().sources

    def placed(record: Record) -> Record:
        columns = (
            record.columns if len(sources) == 1 else {"source": sources[source_of[record.id]].name, **record.columns}
        )
        return replace(record, cluster=cluster_of.get(record.id or 0), columns=columns)

    return replace(dataset, records=list(map(placed, dataset.records))) if cluster_of or len(sources) > 1 else dataset


def _marking_drafted(workspace: Workspace, dataset: Dataset) -> Dataset:
    labels = workspace.state().labels
    records = [
        replace(it, columns={**it.columns, "drafted": "yes"}) if labels.of(it.id or 0).drafted else it
        for it in dataset.records
    ]
    return replace(dataset, records=records)


def _without_drafted(workspace: Workspace, dataset: Dataset, losses: Counter[str]) -> Dataset:
    """These formats could not tell them from a person's. An intent that has no other label is left out with them."""
    labels = workspace.state().labels
    kept = [record for record in dataset.records if not labels.of(record.id or 0).drafted]
    losses[ONLY_DRAFTED] = len(dataset.records) - len(kept)
    emptied = {name for it in dataset.records for name in it.intents} - {name for it in kept for name in it.intents}
    return replace(dataset, records=kept, intents=[it for it in dataset.intents if it.name not in emptied])


def _without_inherited(workspace: Workspace, dataset: Dataset, losses: Counter[str]) -> Dataset:
    """Nobody chose these rows: "um yes please" and a customer's account number only resemble one that was labelled.
    A bot's own examples keep such labels, so that relabelling a family moves them."""
    state, own, records = workspace.state(), _bot_examples(workspace), []
    for record in dataset.records:
        if record.id in own or not (record.intents or record.mark is Mark.OUT_OF_SCOPE):
            records.append(record)
            continue
        drafted = state.labels.of(record.id or 0).drafted
        opinions = [it for author, it in state.labels.opinions[record.id or 0] if (author == DRAFT) == drafted]
        given = {vote.intent for it in opinions for vote in it.votes if vote.yes and vote.origin != Origin.INHERITED}
        names = {state.intents[id_].name for id_ in given if id_ in state.intents}
        intents = tuple(name for name in record.intents if name in names)
        was_dismissed = any(it.dismisses and it.mark_origin != Origin.INHERITED for it in opinions)
        if intents == record.intents and (intents or was_dismissed):
            records.append(record)
        elif intents:
            losses["inherited labels left out"] += len(record.intents) - len(intents)
            records.append(replace(record, intents=intents))
        else:
            losses[ONLY_INHERITED] += 1
    return replace(dataset, records=records)


def _bot_examples(workspace: Workspace) -> set[int | None]:
    """The ids of the utterances that came as a bot's examples."""
    sources = workspace.state().sources
    bots = {id_ for id_, each in sources.items() if each.kind is SourceKind.EXAMPLES or each.format in UPDATABLE}
    return {id_ for id_, source_id in _source_ids(workspace).items() if source_id in bots}


def _project_labels(workspace: Workspace, dataset: Dataset) -> ProjectLabels:
    undisputed = _bot_examples(workspace).difference(workspace.state().labels.disputed().tolist())
    withdrawn = [record.text for record in dataset.records if record.id in undisputed and not record.intents]
    return ProjectLabels(dataset, _deleted_intents(workspace), withdrawn)


def _deleted_intents(workspace: Workspace) -> list[str]:
    """Every name that they have had."""
    log = workspace.store.events
    deletions = [
        event.id for event in log.page(limit=workspace.revision) if event.kind == "delete intent" and not event.undone
    ]
    rows = [after for event in deletions for _, after in log.changes(event)["intents"] if after]
    return [name for row in rows for name in (row["name"], *row["former_names"])]


def _source_ids(workspace: Workspace) -> dict[int | None, int]:
    corpus = workspace.corpus()
    return dict(zip(corpus.ids.tolist(), corpus.source_ids.tolist(), strict=True))
