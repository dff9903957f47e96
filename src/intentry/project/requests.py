"""Which rows count, and what share of the traffic any of them are. Every use case asks here."""

from functools import cached_property

import numpy as np

from intentry.core.arrays import Bools, Floats, Ints
from intentry.core.shares import CONVERSATION, UTTERANCE, ShareBasis
from intentry.project.corpus import Corpus
from intentry.project.found_requests import FoundRequests, found_requests, said_by_people
from intentry.project.label_state import LabelState
from intentry.project.memory import remembered
from intentry.project.workspace import Workspace


class Requests:
    """The finder's choice, overruled by people. Outside conversations, every row counts unless it is ignored."""

    def __init__(self, found: FoundRequests, labels: LabelState) -> None:
        self.found, self.corpus = found, found.corpus
        said = said_by_people(self.corpus, labels)
        self.rows: Bools = np.where(said == 0, found.rows, said > 0)
        self.left_out: Bools = (said == 0) & ~found.rows
        """The turns that are no request only because the finder says so."""

    @cached_property
    def sizes(self) -> Ints:
        """How many members of each family count."""
        return self.corpus.per_family(self.rows)

    @cached_property
    def traffic(self) -> "Shares":
        return Shares(self, self.corpus.traffic)


class Shares:
    """Shares of some of the log. They count conversations; an utterance that is in none counts as one."""

    def __init__(self, requests: Requests, among: Bools) -> None:
        corpus = requests.corpus
        self.rows: Bools = requests.rows & among
        self._in_conversation = corpus.in_conversation
        self.units = np.where(corpus.in_conversation, len(corpus) + corpus.conversation_of, np.arange(len(corpus)))
        """A number for each row, which the rows of one conversation share."""
        left_out = requests.left_out & among
        self.counted: Bools = self.rows | left_out
        """The rows whose conversations make the total."""
        unit = CONVERSATION if (corpus.in_conversation & among).any() else UTTERANCE
        self.basis = ShareBasis.of(unit, self._distinct(self.units[self.counted]), int(left_out.sum()))

    def count(self, rows: Bools | Ints) -> int:
        """How many conversations have a request among these rows."""
        return self._distinct(self.units[rows][self.rows[rows]])

    def of(self, rows: Bools | Ints) -> float:
        return self.count(rows) / max(self.basis.total, 1)

    def of_groups(self, group_of: Ints, groups: int) -> Floats:
        """The share of each group of rows. A conversation may be in several, so they can add up to more than 1."""
        turns, alone = self.rows & self._in_conversation, self.rows & ~self._in_conversation
        pairs = np.unique(self.units[turns] * groups + group_of[turns])
        counts = np.bincount(np.append(pairs % groups, group_of[alone]), minlength=groups)
        return np.asarray(counts / max(self.basis.total, 1))

    def _distinct(self, units: Ints) -> int:
        """Without sorting, since this follows every label."""
        present = np.zeros(2 * len(self.units), bool)
        present[units] = True
        return int(np.count_nonzero(present))


def requests_of(workspace: Workspace, corpus: Corpus, labels: LabelState | None = None) -> Requests:
    """Under the current labels, unless others are given."""
    return _requests(workspace, found_requests(workspace, corpus), labels or workspace.state().labels)


@remembered
def _requests(_: Workspace, found: FoundRequests, labels: LabelState) -> Requests:
    return Requests(found, labels)
