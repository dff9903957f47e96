"""A project's utterances as plain records, for training and for files."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from intentry.core.records import Mark, Record
from intentry.project.opinions import Label
from intentry.project.state import Intent, State
from intentry.project.workspace import Workspace


def records_of(workspace: Workspace, ids: Iterable[int] | None = None, *, details: bool = False) -> list[Record]:
    """Utterances (all, in import order, by default) with their id, family id and label. `domain` is their first
    intent's, and one that people disagree on has only what they agree on. `details` adds what else was imported."""
    corpus, state = workspace.corpus(), workspace.state()
    rows = range(len(corpus)) if ids is None else corpus.rows(ids).tolist()
    utterance_ids, family_ids = corpus.ids.tolist(), corpus.family_ids[corpus.family_of].tolist()
    imported = workspace.store.utterances.details([utterance_ids[row] for row in rows]) if details else {}
    records = []
    for row in rows:
        label = state.labels.of(utterance_id := utterance_ids[row])
        intents = _by_name(label.intents, state.intents)
        known: dict[str, Any] = {
            "id": utterance_id,
            "family": family_ids[row],
            "intents": tuple(intent.name for intent in intents),
            "refused": tuple(intent.name for intent in _by_name(label.refused, state.intents)),
            "mark": _stated_mark(label, state),
            "domain": intents[0].domain if intents else None,
        }
        if corpus.settings.other_languages:  # a file's own tag may have a region, so it is kept
            known["language"] = (details and imported[utterance_id].language) or corpus.languages[row]
        records.append(replace(imported[utterance_id], **known) if details else Record(corpus.own_text(row), **known))
    return records


def whole_records(workspace: Workspace, ids: Sequence[int]) -> list[Record]:
    """As a detector should read them: a request that is spread over several turns is whole."""
    corpus, records = workspace.corpus(), records_of(workspace, ids)
    texts = (corpus.texts[row] for row in corpus.rows(ids).tolist())
    return [it if it.text == text else replace(it, text=text) for it, text in zip(records, texts, strict=True)]


def records_even_hidden(workspace: Workspace, ids: Collection[int]) -> list[Record]:
    """Those of an import that was undone come with no label."""
    shown = np.intersect1d(workspace.corpus().ids, list(ids)).astype(int).tolist()
    hidden = workspace.store.utterances.details(set(ids).difference(shown))
    return whole_records(workspace, shown) + [Record(hidden[id_].text, id=id_) for id_ in sorted(hidden)]


def _stated_mark(label: Label, state: State) -> Mark | None:
    """In a record, `complete` means no for every other intent, so it is kept only where people have said that."""
    if label.mark == Mark.COMPLETE and not state.labels.shown <= label.intents | label.refused | label.ruled_out:
        return None
    return label.mark


def _by_name(ids: Iterable[int], intents: Mapping[int, Intent]) -> list[Intent]:
    return sorted((intents[intent_id] for intent_id in ids), key=lambda intent: intent.name)
