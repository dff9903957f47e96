"""A workbook of a project's intents, utterances, clusters and last test."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from intentry.core.cells import MAX_SHEET_ROWS, Cell, add_table, new_workbook
from intentry.core.errors import InputError
from intentry.core.records import LABEL_SEPARATOR, Record
from intentry.core.shares import ShareBasis
from intentry.model.evaluation.report import Report
from intentry.report.summary import ClusterSummary, IntentSummary

_Columns: TypeAlias = dict[str, tuple[float, Callable[[Any], Cell]]]
"""Title -> the column's width, and how to read its cell from a row."""

_joined = LABEL_SEPARATOR.join

_INTENTS: _Columns = {
    "intent": (34, lambda intent: intent.name),
    "domain": (20, lambda intent: intent.domain),
    "utterances": (13, lambda intent: intent.labelled),
    "% of traffic": (14, lambda intent: round(100 * intent.share, 2)),
    "description": (60, lambda intent: intent.description),
    "includes": (45, lambda intent: intent.includes),
    "excludes": (45, lambda intent: intent.excludes),
}
_UTTERANCES: _Columns = {
    "id": (9, lambda record: record.id),
    "text": (80, lambda record: record.text),
    "labels": (32, lambda record: _joined(record.intents)),
    "refused": (20, lambda record: _joined(record.refused)),
    "mark": (13, lambda record: record.mark),
    "family": (10, lambda record: record.family),
    "cluster": (10, lambda record: record.cluster),
    "source": (24, lambda record: record.columns["source"]),
}
_CLUSTERS: _Columns = {
    "cluster": (10, lambda cluster: cluster.id),
    "name": (30, lambda cluster: cluster.name),
    "utterances": (13, lambda cluster: cluster.utterances),
    "families": (11, lambda cluster: cluster.families),
    "labelled": (11, lambda cluster: cluster.labelled),
    "main intent": (30, lambda cluster: cluster.intent),
    "typical utterance": (80, lambda cluster: cluster.example),
}
_SCORES: _Columns = {
    "intent": (40, lambda score: score.intent),
    "tested": (10, lambda score: score.support),
    "precision": (12, lambda score: round(score.precision, 3)),
    "recall": (10, lambda score: round(score.recall, 3)),
    "F1": (10, lambda score: round(score.f1, 3)),
}
_LOG: _Columns = {
    "id": (9, lambda row: row.id),
    "text": (80, lambda row: row.text),
    "truth": (30, lambda row: _joined(row.truth)),
    "answer": (30, lambda row: _joined(row.intents)),
    "outcome": (12, lambda row: row.outcome),
    "unverified": (20, lambda row: _joined(row.unverified)),
    "top intent": (30, lambda row: row.best),
    "probability": (13, lambda row: round(row.scores[row.best], 3) if row.best else None),
}


def write_workbook(
    path: Path,
    *,
    basis: ShareBasis,
    intents: Iterable[IntentSummary],
    utterances: Sequence[Record],
    clusters: Iterable[ClusterSummary],
    test: Report | None,
) -> None:
    """Each utterance needs the column "source". A sheet with nothing to show keeps its header."""
    if len(utterances) >= MAX_SHEET_ROWS:
        raise InputError(f"A sheet cannot hold {len(utterances):,} utterances. Export them to CSV instead.")
    with new_workbook(path) as workbook:
        of_basis = {title.replace("traffic", basis.whole): column for title, column in _INTENTS.items()}
        note: _Columns = {"note": (60, lambda _: basis.caption)} if basis.left_out else {}
        _add_sheet(workbook, "Intents", of_basis | note, intents)
        _add_sheet(workbook, "Utterances", _UTTERANCES, utterances)
        _add_sheet(workbook, "Clusters", _CLUSTERS, clusters)
        measured: _Columns = {"measured on": (18, lambda _: test.basis.replace("_", " ") if test else None)}
        _add_sheet(workbook, "Last test", _SCORES | measured, test.intents if test else ())
        _add_sheet(workbook, "Test log", _LOG | measured, test.log if test else ())


def _add_sheet(workbook: Any, name: str, columns: _Columns, rows: Iterable[object]) -> None:
    widths = {title: width for title, (width, _) in columns.items()}
    add_table(workbook, name, widths, ([read(row) for _, read in columns.values()] for row in rows))
