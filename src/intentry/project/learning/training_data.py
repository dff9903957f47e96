"""What a project gives to training, and what it keeps from it."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from intentry.core.errors import TooFewExamplesError
from intentry.core.records import LABEL_SEPARATOR, Mark, Record
from intentry.model.training_set import MAX_LOG, Level
from intentry.project.corpus import Corpus
from intentry.project.labelling.sample import answered_records
from intentry.project.records import records_of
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
        records, traffic, state = records_of(workspace), answered_records(workspace), workspace.state()
        if level == Level.DOMAIN:
            records, traffic = _as_domains(records, state), _as_domains(traffic, state)
        labelled: list[Record] = []
        undecided: list[Record] = []
        for record in records:
            assert record.id is not None
            if record.mark is Mark.IGNORED or record.id in state.sample or state.labels.of(record.id).disputed:
                continue
            (labelled if record.intents or record.mark is Mark.OUT_OF_SCOPE else undecided).append(record)
        if not any(record.intents for record in labelled):
            raise TooFewExamplesError(
                "There is nothing to learn from: no utterance outside the traffic sample has an intent yet. "
                "Turn a few clusters into intents in the workbench (`intentry open`), or import a labelled file."
            )
        return cls(labelled, _capped(undecided, workspace.corpus()), traffic)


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
