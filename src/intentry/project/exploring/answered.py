"""A cut through the merge tree, as people's answers in Tidy change it.

The answers speak of utterances, and the change is worked out from them each time. So any answer can be undone, and all
of them apply to the next discovery.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from intentry.core.arrays import Ints
from intentry.core.neighbours import Vectors, neighbour_graph
from intentry.discover.drafting import centres_of
from intentry.discover.geometry import NEIGHBOURS, dense, sample
from intentry.discover.tidying import ClusterLikeness, Grouping, Pair, PairVerdict
from intentry.project.corpus import Corpus
from intentry.project.feature_space import FeatureSpace
from intentry.project.state import ClusterAnswer

_MOST_LINKED, _FAMILIES_PER_NEIGHBOUR = 5000, 10


@dataclass(frozen=True, eq=False)
class ClusteredFamilies:
    """The families that a discovery holds. After a lexical one they are compared by words, and need no encoder."""

    space: FeatureSpace
    leaf_of: Ints
    """Each family's leaf, or -1."""
    lexical: bool
    requests: Ints
    """How many of each family's members are requests."""

    @property
    def corpus(self) -> Corpus:
        return self.space.corpus

    @cached_property
    def families(self) -> Ints:
        return np.flatnonzero(self.leaf_of >= 0)

    @cached_property
    def leaves(self) -> Ints:
        return self.leaf_of[self.families]

    @cached_property
    def sizes(self) -> Ints:
        return self.requests[self.families].clip(min=1)

    @cached_property
    def vectors(self) -> Vectors:
        return self.vectors_of(self.families)

    @cached_property
    def neighbours(self) -> tuple[Ints, Ints]:
        """For a sample of `families`, each one's position beside that of each of its nearest others."""
        some = sample(len(self.families), _MOST_LINKED)
        count = min(NEIGHBOURS, len(some) // _FAMILIES_PER_NEIGHBOUR)
        nearest = neighbour_graph(self.vectors[some], count).indices.ravel() if count else some[:0]
        return some.repeat(count), some[nearest]

    def vectors_of(self, families: Ints) -> Vectors:
        space = self.space
        return (space.word_features() if self.lexical else space.family_vectors(families))[families]

    def positions(self, utterance_ids: Ints) -> Ints:
        """Where these utterances' families are in `families`, if they are."""
        theirs = np.unique(self.corpus.family_of[self.corpus.rows_present(utterance_ids)])
        return np.searchsorted(self.families, theirs[self.leaf_of[theirs] >= 0])

    def known_then(self, answer: ClusterAnswer) -> int:
        """How many of `families`, which are in import order, the project had when this was answered."""
        corpus = self.corpus
        rows = corpus.rows_present(np.concatenate([answer.utterance_ids, answer.other_ids]))
        last = corpus.ids[corpus.source_ids <= corpus.source_ids[rows].max(initial=0)].max(initial=0)
        return int(np.searchsorted(corpus.family_ids[self.families], last, side="right"))


class AnsweredCut:
    """The cut's clusters are its *pieces*. A group of them has the id of its largest."""

    def __init__(self, clustered: ClusteredFamilies, cut: Ints, answers: Sequence[ClusterAnswer], since: int) -> None:
        """`cut` has each leaf's cluster. Answers up to the id `since` came before it was shaped by hand."""
        self.clustered, self.leaf_pieces = clustered, cut
        pairs = [answer for answer in answers if answer.intent_id is None]
        sides = [(clustered.positions(it.utterance_ids), clustered.positions(it.other_ids)) for it in pairs]
        for answer, (one, other) in zip(pairs, sides, strict=True):
            if not answer.same and answer.id > since and len(one) and len(other):
                self._part(one, other)
        self.piece_ids, self.piece_of = np.unique(self.leaf_pieces[clustered.leaves], return_inverse=True)
        """The second has a position in the first for each of `clustered.families`."""

        verdicts = []
        for answer, both in zip(pairs, sides, strict=True):
            one, other = (self.covered(side, clustered.known_then(answer)) for side in both)
            if len(one) and len(other):
                verdicts.append(PairVerdict(one, other, answer.same, joins=answer.id > since))
        centres = centres_of(clustered.vectors, self.piece_of, clustered.sizes)
        sizes = np.bincount(self.piece_of, clustered.sizes).astype(np.int64)
        self.grouping = Grouping(ClusterLikeness(centres, sizes), verdicts)
        renamed = np.arange(self.leaf_pieces.max() + 1)
        renamed[self.piece_ids] = self.piece_ids[self.grouping.leaders]
        self.leaf_clusters: Ints = renamed[self.leaf_pieces]

    def pairs(self) -> Iterable[Pair]:
        origins, targets = self.clustered.neighbours
        return self.grouping.pairs((self.piece_of[origins], self.piece_of[targets]))

    def piece(self, cluster: int) -> int | None:
        """The position of the piece with this id."""
        found = np.flatnonzero(self.piece_ids == cluster)
        return int(found[0]) if len(found) else None

    def covered(self, side: Ints, known: int) -> Ints:
        """The pieces that an answer spoke of, the fullest first: those whose members of that time were mostly on
        this side of it. A piece that is nearly all newer is another matter, whatever its few older members."""
        count = len(self.piece_ids)
        inside, then = (np.bincount(it, minlength=count) for it in (self.piece_of[side], self.piece_of[:known]))
        usual = np.bincount(self.piece_of) * known / len(self.piece_of)
        pieces = np.flatnonzero((2 * inside > then) & (4 * inside >= usual))
        return pieces[np.argsort(-inside[pieces], kind="stable")]

    def _part(self, one: Ints, other: Ints) -> None:
        """Split a piece that holds most of both sides of a "different". Its other leaves go to the nearer side."""
        clustered, pieces = self.clustered, self.leaf_pieces[self.clustered.leaves]
        piece = np.bincount(pieces[one]).argmax()
        if min((pieces[side] == piece).mean() for side in (one, other)) <= 0.5:
            return
        members, (larger, smaller) = np.flatnonzero(pieces == piece), sorted((one, other), key=len, reverse=True)
        both, which = np.concatenate([larger, smaller]), np.repeat([0, 1], [len(larger), len(smaller)])
        centres = centres_of(clustered.vectors[both], which, clustered.sizes[both])
        pull = np.diff(dense(clustered.vectors[members] @ centres.T))[:, 0]
        pull[np.isin(members, larger)], pull[np.isin(members, smaller)] = -1, 1
        leaving = np.bincount(clustered.leaves[members], pull, minlength=len(self.leaf_pieces)) > 0
        unused = max(2 * len(self.leaf_pieces), int(self.leaf_pieces.max()) + 1)
        self.leaf_pieces = np.where(leaving, unused, self.leaf_pieces)
