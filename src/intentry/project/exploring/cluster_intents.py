"""The clusters beside the project's intents: which intent each one is or may be, and which members are clear."""

import re
from collections import Counter, defaultdict
from functools import cached_property

import numpy as np

from intentry.core.arrays import Bools, Floats, Ints
from intentry.core.neighbours import Vectors
from intentry.discover.drafting import centres_of, clear_members, spread_of
from intentry.discover.geometry import dense, sample
from intentry.discover.non_requests import non_requests
from intentry.discover.tidying import Grain, Numbers
from intentry.project.exploring.answered import ClusteredFamilies
from intentry.project.exploring.cluster_counts import ClusterCounts, cluster_counts
from intentry.project.exploring.clustering import answered_cut
from intentry.project.feature_space import FeatureSpace
from intentry.project.memory import remembered
from intentry.project.state import State
from intentry.project.workspace import Workspace

_EXAMPLES_READ = 60  # of each intent
_INTENT_GRAIN = 0.6
_FEW_SHARE, _LOOSE = 0.25, 1.3  # of a cluster, and of the median cluster's spread
_WORD_BREAK = re.compile(r"[-_./]+|(?<=[a-z])(?=[A-Z])")


class ClusterIntents:
    """A cluster is given by its id throughout."""

    def __init__(self, workspace: Workspace, counts: ClusterCounts, state: State) -> None:
        self.counts, self.state, self.corpus = counts, state, counts.clustering.corpus
        self.cut = answered_cut(workspace, counts.clustering)
        self.ids: list[int] = counts.ids.tolist()
        order, ends = np.argsort(counts.of_rows, kind="stable"), np.cumsum(np.bincount(counts.of_rows))
        self.rows = {cluster: order[ends[cluster - 1] : ends[cluster]] for cluster in self.ids}
        self._pieces = dict(zip(self.cut.piece_ids.tolist(), range(len(self.cut.piece_ids)), strict=True))
        self._answers = [it for it in state.cluster_answers if it.intent_id in state.intents]

    @cached_property
    def drafted_intents(self) -> set[int]:
        """Those whose labels are mostly drafted."""
        balance = Counter[int]()
        for label, ids in self.state.labels.by_label.items():
            balance.update(dict.fromkeys(label.intents, len(ids) if label.drafted else -len(ids)))
        return {intent for intent, more in balance.items() if more > 0}

    @cached_property
    def intent_of(self) -> dict[int, int]:
        """For the clusters that are an intent already, by most of their labels or by an answer."""
        counts = self.counts
        pairs = zip(counts.of_rows[counts.labelled_rows].tolist(), counts.their_intents.tolist(), strict=True)
        found = {
            cluster: intent
            for (cluster, intent), votes in reversed(Counter(pairs).most_common())
            if cluster in self.rows and 2 * votes >= len(self.rows[cluster])
        }
        return {cluster: intent for (cluster, intent), same in self._answered.items() if same} | found

    def chances(self, clusters: list[int], intents: list[int]) -> Numbers:
        """That each of these clusters is each of these intents. It is 0 where someone has said that it is not."""
        known, centres = self._intent_centres
        if not (clusters and intents and known):
            return np.zeros((len(clusters), len(intents)))
        row_of = {cluster: row for row, cluster in enumerate(self.ids)}
        alike = self.cut.grouping.likeness.between(self.centres, centres)
        # A yes labels the cluster, after which the two look more alike than they did. So only a no can teach.
        noes = (pair for pair, same in self._answered.items() if not same and pair[1] in known)
        grain = Grain(((alike[row_of[it], known[intent]], False) for it, intent in noes), usual=_INTENT_GRAIN)
        chances = np.zeros((len(clusters), len(intents)))
        columns = [column for column, intent in enumerate(intents) if intent in known]
        chosen = alike[np.ix_([row_of[it] for it in clusters], [known[intents[column]] for column in columns])]
        chances[:, columns] = grain.chance(chosen) * (chosen > 0)
        for row, cluster in enumerate(clusters):
            chances[row, np.isin(intents, list(self._refused(cluster)))] = 0
        return chances

    @cached_property
    def centres(self) -> Vectors:
        """In the order of `ids`."""
        clustered, (members, groups) = self.cut.clustered, self._members
        return centres_of(clustered.vectors[members], groups, clustered.sizes[members])

    def typical_first(self, cluster: int) -> Ints:
        """Its families."""
        clustered, families = self.cut.clustered, self.counts.members(cluster)
        vectors, sizes = clustered.vectors[np.searchsorted(clustered.families, families)], self.counts.sizes[families]
        closeness = dense(vectors @ centres_of(vectors, np.zeros_like(families), sizes).T)[:, 0]
        return families[np.lexsort((-sizes, -closeness.round(5)))]

    def clear_rows(self, cluster: int) -> Ints:
        """The members that may be labelled unread."""
        return self.rows[cluster][self._clear[self.corpus.family_of[self.rows[cluster]]]]

    def is_chatter(self, cluster: int) -> bool:
        """Greetings, values or names; or leftovers, which are loose in meaning and share no word either."""
        described = self.counts.description(cluster)
        return not described.is_request or (described.shared < _FEW_SHARE and cluster in self._loose)

    @cached_property
    def _loose(self) -> set[int]:
        members, groups = self._members
        spread = spread_of(self.cut.clustered.vectors[members], groups)
        return {it for it, far in zip(self.ids, spread > _LOOSE * np.median(spread), strict=True) if far}

    @cached_property
    def _members(self) -> tuple[Ints, Ints]:
        """Positions among the clustered families, and each one's cluster as a position in `ids`."""
        clusters = self.counts.of_families[self.cut.clustered.families]
        members, order = np.flatnonzero(np.isin(clusters, self.ids)), np.argsort(self.ids)
        return members, order[np.searchsorted(self.ids, clusters[members], sorter=order)]

    @cached_property
    def _clear(self) -> Bools:
        """For each family. It is measured on the pieces, since a broad intent has no one centre."""
        clustered, clear = self.cut.clustered, np.zeros(self.corpus.family_count, bool)
        centres = self.cut.grouping.likeness.centres
        is_clear = clear_members(clustered.vectors, self.cut.piece_of, centres, self.cut.grouping.leaders)
        clear[clustered.families] = is_clear & _may_be_requests(clustered.space, clustered)
        return clear

    @cached_property
    def _answered(self) -> dict[tuple[int, int], bool]:
        """The latest answer for each cluster and intent."""
        cut, found = self.cut, {}
        for answer in self._answers:
            pieces = cut.covered(cut.clustered.positions(answer.utterance_ids), cut.clustered.known_then(answer))
            for cluster in set(cut.piece_ids[cut.grouping.leaders[pieces]].tolist()) & self.rows.keys():
                found[cluster, answer.intent_id or 0] = answer.same
        return found

    def _refused(self, cluster: int) -> set[int]:
        """The intents that it was said not to be, and those of the clusters that it was said to differ from."""
        apart, pieces = self.cut.grouping.are_apart, self._pieces
        said = {intent for (other, intent), same in self._answered.items() if other == cluster and not same}
        return said | {intent for other, intent in self.intent_of.items() if apart(pieces[cluster], pieces[other])}

    @cached_property
    def _intent_centres(self) -> tuple[dict[int, int], Vectors]:
        """Each intent's row, and the rows. An intent with no example goes by its name and description."""
        clustered, families = self.cut.clustered, defaultdict(set)
        for row, intent in zip(self.counts.labelled_rows.tolist(), self.counts.their_intents.tolist(), strict=True):
            families[intent].add(int(self.corpus.family_of[row]))
        examples = [np.array(sorted(its))[sample(len(its), _EXAMPLES_READ)] for its in families.values()]
        groups = np.repeat(np.arange(len(examples)), [len(it) for it in examples])
        vectors = clustered.vectors_of(np.concatenate([np.empty(0, np.int64), *examples]))
        intents, centres = list(families), centres_of(vectors, groups, np.ones_like(groups))
        bare = [] if clustered.lexical else [it for it in self.state.intents.values() if it.id not in families]
        if bare:
            said = _said(clustered.space, [f"{_WORD_BREAK.sub(' ', it.name)}. {it.description}".strip() for it in bare])
            intents, centres = intents + [it.id for it in bare], np.vstack([centres, said]) if examples else said
        return {intent: row for row, intent in enumerate(intents)}, centres


def cluster_intents(workspace: Workspace) -> ClusterIntents:
    return _cluster_intents(workspace, cluster_counts(workspace), workspace.state())


_cluster_intents = remembered(ClusterIntents)


@remembered
def _said(space: FeatureSpace, texts: list[str]) -> Floats:
    return space.text_vectors(texts)


@remembered
def _may_be_requests(_: FeatureSpace, clustered: ClusteredFamilies) -> Bools:
    corpus = clustered.corpus
    rows = corpus.representatives[clustered.families].tolist()
    kinds = non_requests([corpus.tokens[row] for row in rows], corpus.languages_of(rows))
    return np.array([kind is None and bool(corpus.tokens[row]) for kind, row in zip(kinds, rows, strict=True)], bool)
