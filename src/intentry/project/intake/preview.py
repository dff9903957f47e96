"""What an import would do, found by the import's own steps with nothing written."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from intentry.core.errors import InputError
from intentry.core.progress import Reporter, reporting_to
from intentry.formats import FilePreview, ReadOptions
from intentry.formats.previews import preview_and_read
from intentry.project.intake.identity import KnownRows
from intentry.project.intake.imported_labels import declared_intents
from intentry.project.intake.imported_suggestions import as_suggestions
from intentry.project.intake.importing import check_not_empty, usable, with_options
from intentry.project.workspace import Workspace

_UNUSED_IDS = 2**40


@dataclass(frozen=True)
class Remark:
    message: str
    options: Sequence[str] = ()
    """Those that would change what it says."""


@dataclass(kw_only=True)
class ImportPreview(FilePreview):
    new: int = 0
    known: int = 0
    """Rows that the project has, or that an earlier file of the same import brings."""
    suggested: int = 0
    """Rows that bring a suggestion."""
    own_answers: bool = False
    """Whether those are a detector's own, and so cannot be taken as labels."""
    skipped: dict[str, int] = field(default_factory=dict)
    remarks: list[Remark] = field(default_factory=list)


class _Remarks(Reporter):
    def __init__(self) -> None:
        self.heard: list[Remark] = []

    def advise(self, message: str, options: Sequence[str]) -> None:
        self.heard.append(Remark(message, options))


def preview_import(
    workspace: Workspace, paths: Sequence[Path], options: ReadOptions | Sequence[ReadOptions]
) -> list[ImportPreview]:
    known, ids, previews = KnownRows(workspace), count(_UNUSED_IDS), []
    for path, its in with_options(paths, options):
        with reporting_to(remarks := _Remarks()):
            file, datasets = preview_and_read(path, its)
        found = ImportPreview(**vars(file), remarks=remarks.heard)
        try:
            with reporting_to(remarks):
                datasets = [usable(dataset, workspace.id) for dataset in as_suggestions(workspace, datasets, its)]
            records = [record for dataset in datasets for record in dataset.records]
            found.suggested = sum(bool(record.suggested) for record in records)
            found.own_answers = any(said.own for record in records for said in record.suggested or ())
            found.labelled = found.labelled if its.as_suggestions is None else 0
            found.skipped = dict(sum((dataset.skipped for dataset in datasets), Counter[str]()))
            if datasets and len(paths) == 1:
                check_not_empty(datasets)
            for dataset in datasets:
                declared_intents(dataset)  # refuses a name that cannot be an intent's
                matched = known.match(dataset)
                new = matched.new_records(dataset)
                known.add(next(ids), dataset, matched, dict(zip(ids, new, strict=False)))
                found.new += len(new)
                found.known += len(matched.known)
                found.remarks += [Remark(matched.doubt, ["id_column", "time_column"])] if matched.doubt else []
        except InputError as error:
            found.refuse(error)
        previews.append(found)
    return previews
