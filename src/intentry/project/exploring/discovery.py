"""`discover`: cluster the families, or some of them."""

import math
from collections.abc import Callable
from functools import partial
from os import PathLike
from pathlib import Path

import numpy as np

from intentry.core.arrays import Bools, Ints
from intentry.core.errors import InputError, NotFoundError, TooFewExamplesError
from intentry.core.neighbours import Vectors
from intentry.core.progress import note
from intentry.core.wording import counted
from intentry.discover.geometry import sample
from intentry.discover.granularity import NO_LABEL, choose_count
from intentry.discover.semantic import semantic_tree
from intentry.discover.tree import MergeTree
from intentry.project.corpus import Corpus
from intentry.project.exploring.clustering import Discovery, Method, save_discovery
from intentry.project.exploring.clusters import Clusters, Overview
from intentry.project.exploring.reshaping import check_granularity
from intentry.project.feature_space import FeatureSpace, choose_encoder, feature_space
from intentry.project.filters import Conditions, Filter, When
from intentry.project.found_requests import update_requests, use_all_turns
from intentry.project.requests import requests_of
from intentry.project.workspace import Workspace

_MOST_GUIDES = 2000
_MOST_FINER = 1.5  # a few examples of each intent always look like too few clusters


def discover(
    workspace: Workspace,
    *,
    method: str = Method.SEMANTIC,
    clusters: int | None = None,
    threshold: float | None = None,
    source: int | str | None = None,
    column: Conditions = None,
    since: When = None,
    until: When = None,
    unlabelled: bool = False,
    rejected: bool = False,
    model: str | PathLike[str] | None = None,
    encoder: str | None = None,
    all_turns: bool | None = None,
) -> Overview:
    """Replace the project's clusters. No label changes. Of a conversation, only the requests are clustered.

    `method` is "semantic" or "lexical". Give a number of `clusters`, a `threshold` from 0 to 1, or neither to have
    it chosen. `source`, `column`, `since`, `until` and `unlabelled` narrow what is clustered, as in a `Filter`. So does
    `rejected`, which asks the latest detector, or the one in the folder `model`. `encoder` becomes the project's own.
    `all_turns` is kept too: whether every turn counts that is not ignored, here and in the queue, training and shares.
    """
    if method not in list(Method):
        raise InputError(f"There is no method {method!r}. Choose {' or '.join(Method)}.")
    check_granularity(clusters, threshold)
    workspace.store.database.check_writable()
    if all_turns is not None:
        use_all_turns(workspace, all_turns)
    corpus = workspace.corpus()
    if not len(corpus):
        raise TooFewExamplesError("The project has no utterances yet. Import a file, then discover again.")

    where = Filter(source=source, column=column, since=since, until=until)
    population = where.rows(workspace, corpus)
    rows = population & Filter(unlabelled=unlabelled).rows(workspace, corpus)
    update_requests(workspace)
    requests = requests_of(workspace, corpus)
    rows &= requests.rows
    if rejected := rejected or model is not None:
        rows &= corpus.traffic | ~workspace.state().labels.decided(corpus)  # a bot's own examples are no news
        rows &= _rejected(workspace, corpus, rows, model)
    limits = [*where.scope, unlabelled and "unlabelled", rejected and "rejected"]
    scope = ", ".join(limit for limit in limits if limit)
    if not rows.any():
        raise TooFewExamplesError(
            f"No utterance is left to cluster ({scope or 'all are ignored'}), so the clusters are as they were. "
            "Widen the selection, or import more."
        )

    families = np.unique(corpus.family_of[rows])
    build = partial(_tree, feature_space(workspace, corpus, encoder), Method(method), requests.sizes)
    if clusters is None and threshold is None:
        tree, count = _tree_and_count(build, families, _family_labels(workspace, corpus))
    else:
        tree, _ = build(families)
        count = clusters or tree.count_at(threshold or 0)
    if count > tree.leaves:
        note(f"These utterances part into at most {counted(tree.leaves, 'cluster')}.")
    discovery = Discovery(
        method=Method(method),
        scope=scope,
        corpus_key=corpus.key,
        utterance_ids=corpus.ids[rows],
        tree=tree.over(tree.places[np.searchsorted(families, corpus.family_of[rows])]),
        population=corpus.ids[population] if where.scope else None,
        chosen_count=min(count, tree.leaves),
    )
    if encoder is not None:
        choose_encoder(workspace, encoder)
    save_discovery(workspace, discovery)
    return Clusters(workspace).list()


def _tree(space: FeatureSpace, method: Method, sizes: Ints, families: Ints) -> tuple[MergeTree, Vectors]:
    if method == Method.SEMANTIC:
        points = space.points(families)
        return semantic_tree(points, sizes[families].clip(min=1)), points
    from intentry.discover.complete_link import complete_link  # numba is slow to import

    features = space.word_features()[families]
    return complete_link(features), features


def _tree_and_count(
    build: Callable[[Ints], tuple[MergeTree, Vectors]], families: Ints, labels: Ints
) -> tuple[MergeTree, int]:
    tree, points = build(families)
    guides = np.setdiff1d(np.flatnonzero(labels != NO_LABEL), families)
    if len(guides) <= np.count_nonzero(labels[families] != NO_LABEL):
        return tree, choose_count(tree, points, labels[families])
    # The labels lie elsewhere. See how far they move the choice there, and move this one as far.
    guides = guides[sample(len(guides), _MOST_GUIDES)]
    guided = build(guides)
    ratio = min(choose_count(*guided, labels[guides]) / choose_count(*guided), _MOST_FINER)
    return tree, min(math.ceil(choose_count(tree, points) * ratio), tree.leaves)


def _family_labels(workspace: Workspace, corpus: Corpus) -> Ints:
    """An intent's id for each family with a member that has just that one."""
    labels = np.full(corpus.family_count, NO_LABEL)
    single = {label: ids for label, ids in workspace.state().labels.by_label.items() if len(label.intents) == 1}
    for label in sorted(single, key=lambda label: min(label.intents)):
        if not label.disputed and not label.drafted:
            labels[corpus.family_of[corpus.rows_present(single[label])]] = min(label.intents)
    return labels


def _rejected(workspace: Workspace, corpus: Corpus, rows: Bools, model: str | PathLike[str] | None) -> Bools:
    """The rows whose family's representative the detector finds out of scope."""
    from intentry.model.detector import Detector
    from intentry.project.learning.runs import Runs

    detector = Runs(workspace).detector() if model is None else Detector.load(Path(model))
    if detector is None:
        raise NotFoundError(
            "The project has no detector to reject anything. Train one, or name one.", options=["model"]
        )
    families = np.unique(corpus.family_of[rows])
    predictions = detector.stream(corpus.texts[row] for row in corpus.representatives[families])
    return np.isin(corpus.family_of, families[np.array([not it.intents for it in predictions], bool)])
