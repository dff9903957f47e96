"""People's work as of one revision, in memory."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from intentry.core.arrays import Ints
from intentry.core.errors import NotFoundError
from intentry.core.records import IntentInfo, SourceKind, name_key
from intentry.project.label_state import LabelState
from intentry.project.source import Source
from intentry.store.actions import Row
from intentry.store.work import Update


@dataclass(frozen=True, kw_only=True)
class Intent:
    id: int
    name: str
    description: str
    includes: str
    excludes: str
    domain: str | None
    former_names: tuple[str, ...]

    def was_called(self, name: str) -> bool:
        return name_key(name) in map(name_key, self.former_names)

    def info(self) -> IntentInfo:
        return IntentInfo(self.name, self.description, self.includes, self.excludes, self.domain, self.former_names)


@dataclass(frozen=True, kw_only=True)
class ClusterAnswer:
    """Whether two clusters are one intent, or a cluster is this intent. A cluster is an id from each family."""

    id: int
    author: str
    utterance_ids: Ints = field(compare=False)
    other_ids: Ints = field(compare=False)
    intent_id: int | None
    same: bool

    @classmethod
    def of(cls, row: Row) -> "ClusterAnswer":
        return cls(**_fields(row, **{side: np.array(row[side], np.int64) for side in ("utterance_ids", "other_ids")}))


@dataclass(frozen=True, kw_only=True, eq=False)
class State:
    """Everything that is not hidden, by id."""

    revision: int | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    sources: Mapping[int, Source] = field(default_factory=dict)
    intents: Mapping[int, Intent] = field(default_factory=dict)
    labels: LabelState = field(default_factory=lambda: LabelState({}, {}, frozenset()))
    pins: Mapping[tuple[int, int], bool] = field(default_factory=dict)
    """(utterance, intent) -> True for an example, False for a counter-example."""
    notes: tuple[Row, ...] = ()
    sample: Mapping[int, bool] = field(default_factory=dict)
    """The traffic sample in the order drawn: utterance -> whether it has been answered."""
    cluster_answers: tuple[ClusterAnswer, ...] = ()
    """Oldest first."""

    def after(self, update: Update) -> "State":
        read = {name: _READERS[name](rows) for name, rows in update.tables.items()}
        labels = self.labels.after(update, frozenset(read.get("intents", self.intents)))
        return replace(self, revision=update.revision, labels=labels, **read)

    def find_intent(self, name: str) -> Intent | None:
        """By its name, or failing that by a name that it used to have."""
        key = name_key(name)
        return next((it for it in self.intents.values() if name_key(it.name) == key), None) or self._formerly(name)

    def heir(self, name: str) -> Intent | None:
        """For a merged or deleted intent's name: the intent that it was merged into, or else one that has the name."""
        return self._formerly(name) or self.find_intent(name)

    def intent(self, intent: int | str) -> Intent:
        """By id or by name."""
        found = self.find_intent(intent) if isinstance(intent, str) else self.intents.get(intent)
        if found is None:
            raise NotFoundError(f"There is no intent {intent!r}. It may have been merged or deleted; see the intents.")
        return found

    def source_ids(self, source: int | str) -> list[int]:
        """The source with this id, or all those with this file name."""
        named = [id_ for id_, found in self.sources.items() if found.name == source]
        if ids := named or [id_ for id_ in self.sources if str(id_) == str(source)]:
            return ids
        known = ", ".join(found.name for found in self.sources.values()) or "none yet"
        raise NotFoundError(f"There is no source {source!r}. The project's sources are: {known}.")

    def _formerly(self, name: str) -> Intent | None:
        return next((it for it in self.intents.values() if it.was_called(name)), None)


def _fields(row: Row, **converted: Any) -> Row:
    return {name: value for name, value in row.items() if name != "hidden"} | converted


_READERS: dict[str, Any] = {
    "settings": lambda rows: {row["key"]: row["value"] for row in rows},
    "sources": lambda rows: {
        row["id"]: Source(**_fields(row, kind=SourceKind(row["kind"]), extends=tuple(row["extends"]))) for row in rows
    },
    "intents": lambda rows: {
        row["id"]: Intent(**_fields(row, former_names=tuple(row["former_names"]))) for row in rows
    },
    "pins": lambda rows: {(row["utterance_id"], row["intent_id"]): row["yes"] for row in rows},
    "notes": tuple,
    "cluster_answers": lambda rows: tuple(map(ClusterAnswer.of, rows)),
    "sample": lambda rows: {row["utterance_id"]: row["answered"] for row in sorted(rows, key=lambda r: r["position"])},
}
