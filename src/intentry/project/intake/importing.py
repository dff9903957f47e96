"""Adding files to a project: all of them or none, with nothing counted twice."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from intentry.core.errors import ConflictError, InputError
from intentry.core.hashes import short_hash
from intentry.core.progress import step
from intentry.core.records import MAX_UTTERANCE_LENGTH, SERVER_LOG, Dataset, IntentInfo, Record, SourceKind, name_key
from intentry.core.wording import counted
from intentry.formats import ReadOptions, read
from intentry.project.corpus import analyse
from intentry.project.erasing.server_logs import without_erased
from intentry.project.found_requests import update_requests
from intentry.project.intake.identity import KnownRows, MatchedRows
from intentry.project.intake.imported_labels import ImportedLabels, declared_intents
from intentry.project.intake.imported_suggestions import ImportedSuggestions, as_suggestions
from intentry.project.intake.inheritance import inherit_labels
from intentry.project.intake.server_feedback import with_feedback
from intentry.project.job_processes import StagedImport
from intentry.project.labelling.intents import intent_row
from intentry.project.labelling.opinion_edits import rows_for
from intentry.project.requests import requests_of
from intentry.project.workspace import TEXT_SETTING, Workspace
from intentry.store.actions import Action, Outcome, Row
from intentry.store.utterances import ROWS_PER_WRITE
from intentry.text.languages import describe_mix
from intentry.text.preprocessor import Preprocessor
from intentry.text.settings import TextSettings


@dataclass(frozen=True, kw_only=True)
class ImportedFile:
    name: str
    format: str
    kind: SourceKind
    added: int
    known: int
    """Rows that were already in the project, and count once."""
    known_from: list[str]
    labelled: int
    """Of the added rows, those that came with a label."""
    skipped: dict[str, int]
    """Reason -> rows left out for it."""
    encoding: str | None = None
    """The one that was detected, unless that is Unicode."""


@dataclass(frozen=True, kw_only=True)
class ImportReport:
    outcome: Outcome
    files: list[ImportedFile]
    new_intents: list[str]
    relabelled: int
    """Known rows whose labels the files changed."""
    overruled: int
    """Known rows whose label in the file was not applied, because someone here has decided otherwise."""
    language: str
    """The project's main one."""
    languages: dict[str, float]
    """Each language's share of the project's utterances."""
    inherited: Outcome | None
    """The step, undone on its own, in which new members took their families' labels."""
    suggested: int = 0
    """Utterances for which the files brought new suggestions."""
    proposers: list[str] = field(default_factory=list)
    """Whose those are."""
    remarks: list[str] = field(default_factory=list)
    """What the user should know besides the outcome's summary, in sentences."""


def import_files(
    workspace: Workspace,
    paths: str | Path | Sequence[str | Path],
    options: ReadOptions | Sequence[ReadOptions] | None = None,
    *,
    language: str | None = None,
) -> ImportReport:
    """Add the utterances and labels of files, folders or archives, with options for all or a list with those of each.
    `language` is detected at the first import."""
    files = with_options([paths] if isinstance(paths, str | Path) else paths, options or ReadOptions())
    with step("Reading"):
        datasets = [dataset for path, its in files for dataset in as_suggestions(workspace, read(path, its), its)]
    return import_datasets(workspace, datasets, language=language, correcting=not any(its.label for _, its in files))


def with_options(
    paths: Sequence[str | Path], options: ReadOptions | Sequence[ReadOptions]
) -> list[tuple[Path, ReadOptions]]:
    each = [options] * len(paths) if isinstance(options, ReadOptions) else options
    if len(each) != len(paths):
        raise InputError(f"There are options for {counted(len(each), 'file')}, not {len(paths)}. Give them for each.")
    return list(zip(map(Path, paths), each, strict=True))


def import_datasets(
    workspace: Workspace, datasets: Sequence[Dataset], *, language: str | None = None, correcting: bool = True
) -> ImportReport:
    """Like `import_files`, for records that are already in memory. With `correcting`, a known row that comes with a new
    label loses the imported ones that it no longer has."""
    datasets = [usable(dataset, workspace.id) for dataset in with_feedback(workspace, datasets)]
    check_not_empty(datasets)
    datasets = [without_erased(workspace, dataset) for dataset in datasets]
    settings = workspace.text_settings().for_files(datasets, language=language, earlier_rows=len(workspace.corpus()))
    run = _Import(workspace, settings, correcting)
    try:
        files = [run.stage(dataset) for dataset in datasets]
        outcome, relabelled, overruled = run.publish(files)
    except BaseException:
        run.staging.discard()
        raise
    if overruled:
        run.remarks.append(
            f"Kept the project's own label on {counted(overruled, 'utterance')} where the file says otherwise."
        )
    if run.labels.corrections:
        run.remarks.append(
            f"Corrected {counted(run.labels.corrections, 'answer')} that the same sheet gave before. If someone else "
            "filled in this copy, undo the import and import it again with the labeller's name."
        )
    if len(shares := workspace.corpus().language_shares()) > 1:
        run.remarks.append(f"The log is mixed: {describe_mix(shares)}. Each utterance is read in its own language.")
    inherited = inherit_labels(workspace, run.staging.source_ids)
    traffic = requests_of(workspace, workspace.corpus()).traffic
    if run.has_conversations and traffic.basis.left_out:
        run.remarks.append(
            f"Found {counted(int(traffic.rows.sum()), 'request')} in {counted(traffic.basis.total, 'conversation')}, "
            f"and left out {counted(traffic.basis.left_out, 'other turn')}, which can still be searched and labelled."
        )
    return ImportReport(
        outcome=outcome,
        files=files,
        new_intents=[info.name for info in run.staged_intents.values()],
        relabelled=relabelled,
        overruled=overruled,
        language=settings.language,
        languages=shares,
        inherited=inherited,
        suggested=len(set[int]().union(*run.suggested.values())),
        proposers=list(run.suggested),
        remarks=run.remarks + ([inherited.summary] if inherited else []),
    )


class _Import:
    def __init__(self, workspace: Workspace, settings: TextSettings, correcting: bool) -> None:
        self.workspace, self.settings = workspace, settings
        self.before = workspace.state()
        self.preprocessor = Preprocessor.from_settings(settings)
        self.staging = workspace.store.staging()
        self.known = KnownRows(workspace)
        self.deleted = set(map(name_key, workspace.store.events.deleted_intents()))
        self.staged_intents: dict[int, IntentInfo] = {}
        self.labels = ImportedLabels(self.before.labels, correcting=correcting)
        self.times: dict[int, float] = {}
        self.suggestions = ImportedSuggestions(workspace)
        self.suggested: Mapping[str, set[int]] = {}
        self.remarks: list[str] = []
        self.has_conversations = False

    def stage(self, dataset: Dataset) -> ImportedFile:
        matched = self.known.match(dataset)
        new = matched.new_records(dataset)
        analyses = analyse(self.preprocessor, [it.text for it in new], [it.language for it in new])
        self.has_conversations |= dataset.format != SERVER_LOG and any(record.conversation for record in new)
        declared = self._wanted_intents(dataset, new)
        source_id = self._begin(dataset, declared, matched)

        def label_rows(utterance_id: int, record: Record) -> tuple[list[Row], list[Row]]:
            return rows_for(utterance_id, self.workspace.actor.author, self.labels.opinion(record))

        fingerprint, staged = short_hash(self.preprocessor.fingerprint), dict[int, Record]()
        with step("Saving", len(new)) as advance:
            for start in range(0, len(new), ROWS_PER_WRITE):
                records, made = new[start : start + ROWS_PER_WRITE], analyses[start : start + ROWS_PER_WRITE]
                staged |= zip(self.staging.add(records, fingerprint, made, label_rows), records, strict=True)
                advance(len(records))
        self.known.add(source_id, dataset, matched, staged)
        self.times |= self.known.newly_timed(dataset, matched)
        self.remarks += [matched.doubt] if matched.doubt else []
        rows = staged | {id_: dataset.records[position] for position, id_ in matched.known.items()}
        for id_, record in rows.items():
            for said in record.suggested or ():
                self.suggestions.hear(id_, said)
        self.labels.staged |= staged
        self.labels.hear(dataset, declared, matched)
        return ImportedFile(
            name=dataset.name,
            format=dataset.format,
            kind=dataset.kind,
            added=len(new),
            known=len(matched.known),
            known_from=list(dict.fromkeys(self.known.sources[id_].name for id_ in sorted(matched.sources))),
            labelled=sum(bool(record.intents or record.mark) for record in new),
            skipped=dict(dataset.skipped),
            encoding=dataset.encoding,
        )

    def publish(self, files: Sequence[ImportedFile]) -> tuple[Outcome, int, int]:
        if self.has_conversations:
            staged = StagedImport(sources=self.staging.source_ids, text_settings=self.settings.to_data())
            with self.workspace.ahead_of(staged) as future:
                update_requests(future)
        self.workspace.announce_import(self.staging.source_ids, self.settings)
        corpus = self.workspace.corpus()
        self.suggestions.read_earlier()
        withdrawn = self.workspace.store.events.withdrawn() if self.labels.heard else set()
        with self.workspace.acting(seen=None).action("import") as action:
            state = self.workspace.state()
            if state.sources != self.before.sources or state.settings.get(TEXT_SETTING) != self.before.settings.get(
                TEXT_SETTING
            ):
                raise ConflictError("Another import or a change of rules ended while this one ran. Run it again.")
            self.staging.publish(action)
            self._publish_intents(action)
            action.set(TEXT_SETTING, self.settings.to_data())
            relabelled, overruled = self.labels.apply(action, corpus, state, withdrawn)
            self.suggested = self.suggestions.apply(action, self.labels.intent_ids)
            added = sum(file.added for file in files)
            names = files[0].name if len(files) == 1 else counted(len(files), "file")
            self.staging.add_times(action, self.times)
            news = {"new labels": relabelled, "times": len(self.times)}
            also = [f"{what} for {count:,} already here" for what, count in news.items() if count]
            also += [f"suggestions of {name} for {len(ids):,}" for name, ids in self.suggested.items()]
            summary = ", and ".join([f"Imported {counted(added, 'utterance')} from {names}", *also])
            outcome = action.done(f"{summary}.", changed=added + relabelled)
        return outcome, relabelled, overruled

    def _wanted_intents(self, dataset: Dataset, new: Sequence[Record]) -> list[IntentInfo]:
        """An intent that someone deleted comes back only for a new utterance."""
        needed = {name_key(name) for record in new for name in record.intents}
        return [
            info
            for info in declared_intents(dataset)
            if name_key(info.name) not in self.deleted - needed or self.before.find_intent(info.name)
        ]

    def _begin(self, dataset: Dataset, declared: Sequence[IntentInfo], matched: MatchedRows) -> int:
        unknown = []
        for info in declared:
            if existing := self.before.find_intent(info.name):
                self.labels.name_intents({name_key(info.name): existing.id})
            elif name_key(info.name) not in self.labels.intent_ids:
                unknown.append(info)
        extends = sorted(matched.sources)
        source_id, intent_ids = self.staging.begin(dataset, extends, [intent_row(info) for info in unknown])
        self.staged_intents |= zip(intent_ids, unknown, strict=True)
        self.labels.name_intents({name_key(info.name): id_ for info, id_ in zip(unknown, intent_ids, strict=True)})
        return source_id

    def _publish_intents(self, action: Action) -> None:
        state = self.workspace.state()
        for intent_id, info in list(self.staged_intents.items()):
            if twin := state.find_intent(info.name):
                self.staging.redirect(action, intent_id, twin.id)
                self.labels.intent_ids[name_key(info.name)] = twin.id
                del self.staged_intents[intent_id]
            else:
                action.update("intents", (intent_id,), hidden=False)
        for key, intent_id in self.labels.intent_ids.items():
            if intent_id not in state.intents and intent_id not in self.staged_intents:
                raise ConflictError(f"The intent {key!r} was merged or deleted while this import ran. Run it again.")


def check_not_empty(datasets: Sequence[Dataset]) -> None:
    """A server's log may be, since it is imported on a schedule."""
    if not any(it.records or it.intents or it.value_lists or it.format == SERVER_LOG for it in datasets):
        names = ", ".join(dataset.name for dataset in datasets) or "The input"
        raise InputError(f"{names} holds no utterances. Check that it is the right file, and the right column.")


def usable(dataset: Dataset, project_id: str) -> Dataset:
    """Without the rows that say nothing or come twice under one id."""
    if dataset.sheet_of not in (None, project_id):
        raise InputError(f"{dataset.name} is a sheet from another project. Import it into the project that made it.")
    records, skipped, seen = [], Counter(dataset.skipped), dict[str, Record]()
    for record in dataset.records:
        where = f"{dataset.name}, row {record.row}"
        if len(record.text) > MAX_UTTERANCE_LENGTH:
            raise InputError(f"{where}: the text is over {MAX_UTTERANCE_LENGTH:,} characters. Split it into turns.")
        if "\0" in record.text:
            raise InputError(
                f"{where}: the text holds a NUL character. Remove it, or name the file's encoding.",
                options=["encoding"],
            )
        if not record.text.strip() and not dataset.sheet_of:
            skipped["empty text"] += 1
        elif record.external_id and (first := seen.setdefault(record.external_id, record)) is not record:
            if first.text != record.text:
                raise InputError(
                    f"{where}: the id {record.external_id!r} is on row {first.row} too, with another text. "
                    "Choose a column of ids that differs for each utterance.",
                    options=["id_column"],
                )
            skipped["repeated id"] += 1
        else:
            records.append(record)
    if dataset.language:  # a bot's locale is kept with each of its phrases
        records = [record if record.language else replace(record, language=dataset.language) for record in records]
    return replace(dataset, records=records, skipped=skipped)
