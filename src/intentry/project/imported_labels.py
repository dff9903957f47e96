"""What the labels in a file mean for a project, above all for the utterances that it already has."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, partial

from intentry.core.errors import InputError
from intentry.core.records import Dataset, IntentInfo, Mark, Record, name_key
from intentry.project.corpus import Corpus
from intentry.project.intents import check_name
from intentry.project.opinions import Label, Opinion, Origin
from intentry.project.overlap import Overlap
from intentry.project.revising import Revision
from intentry.project.state import State
from intentry.store.actions import Action


@dataclass(frozen=True)
class _Heard:
    """A file's labels for an utterance that is already here."""

    utterance_id: int
    record: Record
    by_id: bool
    on_sheet: bool
    spoken_of: frozenset[str]
    """The keys of every intent that the file names."""


class ImportedLabels:
    def __init__(self, *, correcting: bool) -> None:
        self.intent_ids: dict[str, int] = {}
        """By `name_key`."""
        self._correcting = correcting
        self._heard: list[_Heard] = []
        self._described: list[IntentInfo] = []

    def opinion(self, record: Record) -> Opinion:
        yes, no = (frozenset(self.intent_ids[name_key(name)] for name in it) for it in (record.intents, record.refused))
        return _imported(yes, no, record.mark)

    def hear(self, dataset: Dataset, overlap: Overlap) -> None:
        declared = declared_intents(dataset)
        self._described += declared
        spoken_of = frozenset(name_key(info.name) for info in declared)
        for position, utterance_id in overlap.known.items():
            record = dataset.records[position]
            if record.intents or record.refused or record.mark:
                by_id = position in overlap.by_id
                self._heard.append(_Heard(utterance_id, record, by_id, bool(dataset.sheet_of), spoken_of))

    def apply(
        self, action: Action, corpus: Corpus, state: State, staged: Mapping[int | None, Record]
    ) -> tuple[int, int]:
        """Returns how many known utterances changed, and how many kept a decision that the file contradicts."""
        self._fill_descriptions(action)
        revision, overruled = Revision(action, state.labels), 0
        for heard in self._heard:
            said, label = self.opinion(heard.record), state.labels.of(heard.utterance_id)
            if heard.utterance_id in staged:  # two files of this import share the row
                revision.own([heard.utterance_id], partial(_adding, self.opinion(staged[heard.utterance_id])))
                revision.own([heard.utterance_id], partial(_adding, said))
            elif heard.on_sheet and not label.decided:
                members = corpus.ids[corpus.members(corpus.families([heard.utterance_id])[0])].tolist()
                revision.own([id_ for id_ in members if not state.labels.of(id_).decided], partial(_adding, said))
            elif _contradicts(said, label) and not self._only_imported(state, heard.utterance_id, action.actor.author):
                overruled += 1
            elif _is_news(said, label):
                revision.own([heard.utterance_id], partial(self._correcting_with, heard, said))
        return revision.write(), overruled

    def _correcting_with(self, heard: _Heard, said: Opinion, opinion: Opinion) -> Opinion:
        """A row that brings a new intent has been corrected, and no longer has those that it dropped."""
        if self._correcting and said.yes - opinion.yes and not heard.on_sheet:
            spoken_of = {self.intent_ids[key] for key in heard.spoken_of}
            opinion = opinion.without(
                vote.intent
                for vote in opinion.votes
                if vote.yes
                and vote.intent not in said.yes
                and (heard.by_id or (vote.origin in (Origin.IMPORTED, Origin.INHERITED) and vote.intent in spoken_of))
            )
        return _adding(said, opinion)

    def _only_imported(self, state: State, utterance_id: int, author: str) -> bool:
        """Whether all that stands against a file is what an earlier version of it said."""
        said = state.labels.opinions[utterance_id]
        origins = {vote.origin for _, it in said for vote in it.votes} | {it.mark_origin for _, it in said if it.mark}
        return (
            [who for who, _ in said] == [author]
            and origins <= {Origin.IMPORTED, Origin.INHERITED}
            and not said[0][1].no
        )

    def _fill_descriptions(self, action: Action) -> None:
        """A file completes an intent's description, and never rewrites it."""
        for info in self._described:
            key = (self.intent_ids[name_key(info.name)],)
            row = action.current("intents", [key])[key]
            blank = [field for field in ("description", "includes", "excludes", "domain") if not row[field]]
            action.update("intents", key, **{field: text for field in blank if (text := getattr(info, field))})


def declared_intents(dataset: Dataset) -> list[IntentInfo]:
    """Every intent that a file names, under its first spelling. One gets a domain if its rows agree on it."""
    infos = {name_key(info.name): info for info in reversed(dataset.intents)}
    domains: dict[str, Counter[str | None]] = defaultdict(Counter)
    for record in dataset.records:
        for name in (*record.intents, *record.refused):
            if (key := name_key(name)) not in infos:
                try:
                    infos[key] = IntentInfo(check_name(name))
                except InputError as error:
                    raise InputError(f"{dataset.name}, row {record.row}: {error}") from None
        if len(record.intents) == 1 and record.domain:
            domains[name_key(record.intents[0])][record.domain] += 1
    return [
        replace(info, domain=next(iter(domains[key]))) if not info.domain and len(domains[key]) == 1 else info
        for key, info in sorted(infos.items())
    ]


@cache
def _imported(yes: frozenset[int], no: frozenset[int], mark: Mark | None) -> Opinion:
    return Opinion().voting(no, False, Origin.IMPORTED).marked(mark, Origin.IMPORTED).voting(yes, True, Origin.IMPORTED)


def _adding(said: Opinion, opinion: Opinion) -> Opinion:
    opinion = opinion.voting(said.no, False, Origin.IMPORTED).voting(said.yes, True, Origin.IMPORTED)
    return opinion.marked(said.mark, Origin.IMPORTED) if said.mark else opinion


def _contradicts(said: Opinion, label: Label) -> bool:
    if said.dismisses:
        return label.decided and label.mark != said.mark
    return bool(said.yes & label.refused or said.no & label.intents or (said.yes and label.dismissed))


def _is_news(said: Opinion, label: Label) -> bool:
    return bool(said.yes - label.intents or said.no - label.refused or (said.dismisses and not label.dismissed))
