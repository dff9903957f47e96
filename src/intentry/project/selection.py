"""Which utterances an action is for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from intentry.project.corpus import Corpus
from intentry.project.opinions import Origin
from intentry.project.state import State


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Families, each given by any member's id, and single utterances."""

    families: Sequence[int] = ()
    utterances: Sequence[int] = ()
    only: Sequence[int] = ()
    """Narrows `families`: one with members in this list stands for just those. A `Page` has it for its filter."""
    read: bool = False
    """Whether the person read each one. Otherwise it is a bulk action, which gives way to earlier decisions."""

    def ids(self, corpus: Corpus) -> list[int]:
        families, only = corpus.families(self.families), corpus.rows(self.only)
        whole = corpus.rows_in(np.setdiff1d(families, corpus.family_of[only]))
        parts = only[np.isin(corpus.family_of[only], families)]
        rows = np.unique(np.concatenate([whole, parts, corpus.rows(self.utterances)]))
        ids: list[int] = corpus.ids[rows].tolist()
        return ids

    def by_origin(self, corpus: Corpus, state: State) -> dict[Origin, list[int]]:
        """Reading a family means reading the member that it was given by; the others inherit, unless they
        have their own answer in the traffic sample."""
        if not self.read:
            return {Origin.BULK: self.ids(corpus)}
        ids = self.ids(corpus)
        seen = {*self.families, *self.utterances}.intersection(ids)
        return {
            Origin.READ: sorted(seen),
            Origin.INHERITED: [id_ for id_ in ids if id_ not in seen and not state.sample.get(id_)],
        }
