"""What the labels in a file mean for a project, above all for the utterances that it already has."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, partial, reduce

from intentry.core.errors import InputError
from intentry.core.hashes import short_hash
from intentry.core.records import Dataset, IntentInfo, Mark, Record, name_key
from intentry.project.corpus import Corpus
from intentry.project.intake.identity import MatchedRows
from intentry.project.label_state import LabelState
from intentry.project.labelling.intents import check_name
from intentry.project.labelling.labels import answering
from intentry.project.labelling.opinion_edits import OpinionEdits
from intentry.project.opinions import DRAFT, Label, Opinion, Opinions, Origin
from intentry.project.selection import Selection
from intentry.project.state import State
from intentry.store.actions import Action
from intentry.store.events import Withdrawn


@dataclass(frozen=True)
class _KnownRow:
    """A file's labels for an utterance that is already here."""

    utterance_id: int
    record: Record
    exported: bool
    spoken_of: frozenset[str]
    """The keys of every intent that the file names."""
    sheet: str | None
    """The author, if it is a labeller's sheet."""


class ImportedLabels:
    def __init__(self, labels: LabelState, *, correcting: bool) -> None:
        self.intent_ids: dict[str, int] = {}
        """By `name_key`."""
        self.staged: dict[int, Record] = {}
        self.heard: list[_KnownRow] = []
        self.corrections = 0
        """Answers in sheets that replace what the same sheets said before."""
        self._labels, self._correcting = labels, correcting
        self._among = labels.shown
        self._sheet_authors: dict[str, str] = {}
        self._described: list[IntentInfo] = []

    def opinion(self, record: Record) -> Opinion:
        return _imported(self._ids(record.intents), self._ids(record.refused), record.mark, self._among)

    def name_intents(self, ids: Mapping[str, int]) -> None:
        self.intent_ids |= ids
        self._among |= frozenset(ids.values())

    def hear(self, dataset: Dataset, declared: list[IntentInfo], matched: MatchedRows) -> None:
        self._described += declared
        spoken_of = frozenset(name_key(info.name) for info in declared)
        sheet = self._author_of(dataset) if dataset.sheet_of else None
        for position, utterance_id in matched.known.items():
            record = dataset.records[position]
            if record.intents or record.refused or record.mark:
                self.heard.append(_KnownRow(utterance_id, record, position in matched.by_id, spoken_of, sheet))

    def apply(self, action: Action, corpus: Corpus, state: State, withdrawn: Withdrawn) -> tuple[int, int]:
        """Returns how many known utterances changed, and how many kept a decision that the file contradicts."""
        self._fill_descriptions(action)
        made = set(self.intent_ids.values()) - state.labels.shown
        edits, overruled = OpinionEdits(action, reduce(LabelState.with_intent, made, state.labels)), 0
        for heard in self.heard:
            id_, said = heard.utterance_id, self.opinion(heard.record)
            label = state.labels.of(id_).by_people
            if heard.exported and said.yes <= dict(state.labels.opinions.get(id_, ())).get(DRAFT, Opinion()).yes:
                said = said.without(said.yes)  # an export that comes back as it went confirms nothing that was drafted
            if id_ in self.staged:  # two files of this import share the row
                edits.own([id_], partial(_adding, self.opinion(self.staged[id_])))
                edits.own([id_], partial(_adding, said))
            elif heard.sheet:
                before = dict(state.labels.opinions.get(id_, ())).get(heard.sheet, Opinion())
                if (before.yes, before.mark) == (said.yes, said.mark or Mark.COMPLETE):
                    continue  # saying it again would rule out the intents made since
                self.corrections += bool(before.yes or before.dismisses)
                for origin, ids in Selection(families=[id_], read=True).by_origin(corpus, state).items():
                    answering(edits, ids, said.yes, said.mark if said.dismisses else None, origin, heard.sheet)
            elif not _is_news(said, label):
                # The export may only be older than the label that it lacks.
                overruled += heard.exported and bool(said.yes) and said.yes < label.intents
            elif any((id_, answer) in withdrawn for answer in (*said.yes - label.intents, said.mark)) or (
                _contradicts(heard, said, label) and not _only_imported(state.labels.opinions.get(id_, ()))
            ):
                overruled += 1
            else:
                edits.everyones([id_], partial(self._making_room, heard, said, label))
                edits.own([id_], partial(_adding, said))
        return edits.write(confirm=False), overruled

    def _author_of(self, sheet: Dataset) -> str:
        """A sheet is one labeller, who keeps the name of the file in which it first came back."""
        if sheet.labeller:
            return sheet.labeller
        if sheet.sheet_id is None:  # 0.1.0 told its sheets apart by their answers
            answers = repr([(record.id, record.intents, record.mark) for record in sheet.records])
            return f"{sheet.name} ({short_hash(answers) % 16**4:04x})"
        tag = f" ({sheet.sheet_id})"
        earlier = (author for said in self._labels.opinions.values() for author, _ in said if author.endswith(tag))
        return self._sheet_authors.setdefault(tag, next(earlier, sheet.name + tag))

    def _ids(self, names: tuple[str, ...] | frozenset[str]) -> frozenset[int]:
        return frozenset(self.intent_ids[key] for key in map(name_key, names) if key in self.intent_ids)

    def _making_room(self, heard: _KnownRow, said: Opinion, label: Label, opinion: Opinion) -> Opinion:
        """A row that brings a new answer has been corrected, and no longer has those that it dropped."""
        if said.dismisses:
            return opinion.without(opinion.yes).marked(None, "")
        if said.yes and opinion.dismisses:
            return opinion.marked(None, "")
        if not self._correcting or said.yes <= label.intents:
            return opinion
        spoken_of = self._ids(heard.spoken_of)
        return opinion.without(
            vote.intent
            for vote in opinion.votes
            if vote.yes
            and vote.intent not in said.yes
            and (heard.exported or (vote.origin == Origin.IMPORTED and vote.intent in spoken_of))
        )

    def _fill_descriptions(self, action: Action) -> None:
        """A file completes an intent's description, and never rewrites it."""
        for info in dict.fromkeys(self._described):
            key = (self.intent_ids[name_key(info.name)],)
            row = action.current("intents", [key])[key]
            blank = [field for field in ("description", "includes", "excludes", "domain") if not row[field]]
            action.update("intents", key, **{field: text for field in blank if (text := getattr(info, field))})


def declared_intents(dataset: Dataset) -> list[IntentInfo]:
    """Every intent that a file names, under its first spelling. One gets a domain if its rows agree on it."""
    infos = {name_key(info.name): info for info in reversed(dataset.intents)}
    domains: dict[str, Counter[str | None]] = defaultdict(Counter)
    for record in dataset.records:
        for name in (*record.intents, *record.refused, *(name for it in record.suggested or () for name in it.scores)):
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


@lru_cache(maxsize=4096)
def _imported(yes: frozenset[int], no: frozenset[int], mark: Mark | None, among: frozenset[int]) -> Opinion:
    """Several labels in a row, or the mark `complete`, mean no for the other intents. One label does not."""
    opinion = Opinion().voting(no, False, Origin.IMPORTED).marked(mark, Origin.IMPORTED)
    return opinion.listing(yes, Origin.IMPORTED, among if len(yes) > 1 or mark == Mark.COMPLETE else frozenset())


def _adding(said: Opinion, opinion: Opinion) -> Opinion:
    opinion = opinion.voting(said.no, False, Origin.IMPORTED).voting(said.yes, True, Origin.IMPORTED)
    opinion = opinion.listing(said.yes, Origin.IMPORTED, said.among) if said.among else opinion
    return opinion.marked(said.mark, Origin.IMPORTED) if said.mark else opinion


def _is_news(said: Opinion, label: Label) -> bool:
    return bool(said.yes - label.intents or said.no - label.refused or (said.dismisses and said.mark != label.mark))


def _contradicts(heard: _KnownRow, said: Opinion, label: Label) -> bool:
    if said.dismisses:
        return label.decided
    added = said.yes - label.intents
    finished = label.mark == Mark.COMPLETE and not heard.exported and added & label.among
    closed = label.dismissed or label.disputed or finished
    return bool(said.yes & label.refused or said.no & label.intents or (added and closed))


def _only_imported(said: Opinions) -> bool:
    """Whether all that stands against a file is what an earlier version of it said."""
    people = [opinion for author, opinion in said if author != DRAFT]
    origins = {vote.origin for it in people for vote in it.votes} | {it.mark_origin for it in people if it.mark}
    return origins <= {Origin.IMPORTED} and not any(it.no for it in people)
