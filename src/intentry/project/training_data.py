"""What a project gives to training, and what it keeps from it."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from intentry.core.errors import TooFewExamplesError
from intentry.core.records import LABEL_SEPARATOR, Mark, Record
from intentry.model.training_set import MAX_LOG, Level
from intentry.project.corpus import Corpus
from intentry.project.state import State
from intentry.project.workspace import Workspace


@dataclass(frozen=True)
class TrainingData:
    """Ignored and disputed utterances are in none of these, and the traffic sample only in `traffic`."""

    labelled: list[Record]
    """With an intent, or marked out of scope."""
    undecided: list[Record]
    """The log. Some of these have been refused for an intent."""
    traffic: list[Record]
    """The answered part of the traffic sample."""

    @classmethod
    def of(cls, workspace: Workspace, level: str = Level.INTENT) -> Self:
        records, state = workspace.records(), workspace.state()
        data = cls([], [], [])
        for record in _as_domains(records, state) if level == Level.DOMAIN else records:
            assert record.id is not None
            if record.mark is Mark.IGNORED or state.labels.of(record.id).disputed:
                continue
            decided = bool(record.intents) or record.mark is Mark.OUT_OF_SCOPE
            if record.id not in state.sample:
                (data.labelled if decided else data.undecided).append(record)
            elif decided and state.sample[record.id]:
                data.traffic.append(record)
        if not any(record.intents for record in data.labelled):
            raise TooFewExamplesError(
                "There is nothing to learn from: no utterance outside the traffic sample has an intent yet. "
                "Turn a few clusters into intents in the workbench (`intentry open`), or import a labelled file."
            )
        return replace(data, undecided=_capped(data.undecided, workspace.corpus()))


def _capped(undecided: list[Record], corpus: Corpus) -> list[Record]:
    """A long log is sampled once here, or each fold would draw and encode a sample of its own. It is drawn from the
    families' representatives, whose vectors discovery has cached."""
    if len(undecided) <= MAX_LOG:
        return undecided
    representatives = set(corpus.ids[corpus.representatives].tolist())
    log = [record for record in undecided if record.id in representatives and not record.refused]
    drawn = sorted(random.Random(0).sample(range(len(log)), min(len(log), MAX_LOG)))
    return [record for record in undecided if record.refused] + [log[position] for position in drawn]


def _as_domains(records: Sequence[Record], state: State) -> list[Record]:
    """Each intent gives way to its domain, and stands for itself if it has none."""
    domains = {intent.name: intent.domain or intent.name for intent in state.intents.values()}

    def as_domains(record: Record) -> Record:
        names = tuple(dict.fromkeys(domains.get(intent, intent) for intent in record.intents))
        # Refusing one intent says nothing of the rest of its domain.
        return replace(record, intents=names, refused=(), domain=LABEL_SEPARATOR.join(names) or None)

    return list(map(as_domains, records))
