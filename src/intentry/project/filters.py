"""Narrowing a search, a list or a discovery to part of the log."""

from dataclasses import dataclass

import numpy as np

from intentry.core.arrays import Bools
from intentry.core.errors import InputError, NotFoundError
from intentry.core.records import Mark, name_key
from intentry.project.corpus import Corpus
from intentry.project.exploring.cluster_counts import cluster_counts
from intentry.project.memory import remembered
from intentry.project.requests import requests_of
from intentry.project.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class Filter:
    """Every condition that is given must hold."""

    intent: int | str | None = None
    mark: Mark | None = None
    cluster: int | None = None
    source: int | str | None = None
    column: str | None = None
    """NAME=VALUE, for any column that was imported."""
    unlabelled: bool = False
    conflicts: bool = False
    left_out: bool = False
    """Only the turns that were not found to be requests."""

    def rows(self, workspace: Workspace, corpus: Corpus) -> Bools:
        state, rows = workspace.state(), np.ones(len(corpus), bool)
        if self.intent is not None:
            rows &= corpus.mask(state.labels.having(state.intent(self.intent).id))
        if self.mark:
            rows &= corpus.mask(state.labels.marked(self.mark))
        if self.source is not None:
            rows &= np.isin(corpus.source_ids, state.source_ids(self.source))
        if self.unlabelled:
            rows &= ~state.labels.decided(corpus)
        if self.conflicts:
            rows &= np.isin(corpus.family_of, state.labels.conflicting_families(corpus))
        if self.left_out:
            rows &= requests_of(workspace, corpus).left_out
        if self.column is not None:
            rows &= _with_value(workspace, corpus, self.column)
        if self.cluster is not None:
            counts = cluster_counts(workspace)
            rows &= corpus.mask(counts.clustering.corpus.ids[counts.rows(self.cluster)])
        return rows


@remembered
def _with_value(workspace: Workspace, corpus: Corpus, condition: str) -> Bools:
    name, equals, value = map(name_key, condition.partition("="))
    if not equals:
        raise InputError(f"A column filter is NAME=VALUE, such as channel=phone, not {condition!r}.")
    details, known = workspace.store.utterances.details(corpus.ids.tolist()), set[str]()
    rows = np.zeros(len(corpus), bool)
    for row, utterance_id in enumerate(corpus.ids.tolist()):
        record = details[utterance_id]
        own = {"conversation": record.conversation, "turn": record.turn, "speaker": record.speaker}
        cells = {name_key(key): str(cell) for key, cell in (own | dict(record.columns)).items() if cell is not None}
        known |= cells.keys()
        rows[row] = name in cells and name_key(cells[name]) == value
    if name not in known:
        raise NotFoundError(
            f"There is no column {name!r}. The project's columns are: {', '.join(sorted(known)) or 'none'}."
        )
    return rows
