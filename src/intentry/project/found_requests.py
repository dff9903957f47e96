"""The finder's choice of requests. An import or a discovery makes it and stores it, so that nobody else waits."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from intentry.core.arrays import Bools, Ints
from intentry.core.errors import StorageError
from intentry.core.hashes import short_hash
from intentry.core.progress import note, step
from intentry.core.records import Mark
from intentry.discover.requests.finder import find_requests
from intentry.project.conversations import ALL_TURNS_SETTING, stored_conversations
from intentry.project.corpus import Corpus
from intentry.project.label_state import LabelState
from intentry.project.memory import remembered
from intentry.project.source import Source
from intentry.project.workspace import Workspace

_RESULT = "requests"


@dataclass(frozen=True, eq=False)
class FoundRequests:
    corpus: Corpus
    rows: Bools
    """The turns that it chose, and every row that is not for it to judge."""

    @cached_property
    def sizes(self) -> Ints:
        """How many of them each family has."""
        return self.corpus.per_family(self.rows)


def found_requests(workspace: Workspace, corpus: Corpus) -> FoundRequests:
    return _found(workspace, corpus, workspace.store.results.ids(_RESULT) if corpus.sifted.any() else [])


def update_requests(workspace: Workspace) -> None:
    """Find them again, if conversations have come or people have labelled any since the last time."""
    corpus = workspace.corpus()
    if corpus.sifted.any():
        stored = _stored(workspace, corpus)
        if not stored or stored["taught"] != _fingerprint(corpus, said_by_people(corpus, workspace.state().labels)):
            _find(workspace, corpus)


def use_all_turns(workspace: Workspace, all_turns: bool) -> None:
    if all_turns != workspace.all_turns():
        with workspace.action("all turns") as action:
            action.set(ALL_TURNS_SETTING, all_turns)
            counted = "every turn of a conversation counts" if all_turns else "only a conversation's requests count"
            outcome = action.done(f"From now on, {counted} in clusters, the queue, training and shares.")
        note(outcome.summary)


def said_by_people(corpus: Corpus, labels: LabelState) -> Ints:
    """For each row, 1 if someone has taken it for a request, -1 if they have ignored it, and otherwise 0."""
    return np.where(corpus.mask(labels.marked(Mark.IGNORED)), -1, labels.decided(corpus) & ~labels.drafted(corpus))


@remembered
def _found(workspace: Workspace, corpus: Corpus, _results: list[int]) -> FoundRequests:
    ids = (_stored(workspace, corpus) or _find(workspace, corpus))["ids"] if corpus.sifted.any() else []
    return FoundRequests(corpus, ~corpus.sifted | corpus.mask(np.array(ids, np.int64)))


def _stored(workspace: Workspace, corpus: Corpus) -> Any:
    """A choice holds for any of the sources that it was made from, so it outlives an undone import."""
    result = workspace.store.results.latest(_RESULT)
    covers = result and all([it.id, it.imported_at] in result.payload["sources"] for it in _sources(workspace, corpus))
    return result.payload if result and covers else None


def _find(workspace: Workspace, corpus: Corpus) -> Any:
    sources, known = _sources(workspace, corpus), said_by_people(corpus, workspace.state().labels)
    with step("Finding the requests"):
        sifted = set(corpus.ids[corpus.sifted].tolist())
        conversations = [it for it in stored_conversations(workspace.store.utterances, sources) if it[0].id in sifted]
        ids = np.array([turn.id for turns in conversations for turn in turns], np.int64)
        found = find_requests(conversations, known[corpus.rows_present(ids)])
    payload = {
        "sources": [[source.id, source.imported_at] for source in sources],
        "taught": _fingerprint(corpus, known),
        "ids": ids[found].tolist(),
    }
    if not workspace.store.database.writing_here:
        with suppress(StorageError):  # a project that cannot be written is still read
            workspace.store.results.publish(_RESULT, payload, keep=2)
    return payload


def _sources(workspace: Workspace, corpus: Corpus) -> list[Source]:
    sifted = set(np.unique(corpus.source_ids[corpus.sifted]).tolist())
    return [source for source in workspace.state().sources.values() if source.id in sifted]


def _fingerprint(corpus: Corpus, known: Ints) -> int:
    return short_hash((corpus.ids * known)[corpus.sifted].tobytes().hex())
