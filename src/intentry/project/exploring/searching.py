"""Finding families by their words or by their meaning."""

import numpy as np

from intentry.core.errors import InputError
from intentry.project.corpus import Corpus
from intentry.project.feature_space import feature_space
from intentry.project.filters import Filter
from intentry.project.memory import remembered
from intentry.project.utterances import Page, page_of
from intentry.project.workspace import Workspace
from intentry.text.keywords import KeywordIndex


def search(
    workspace: Workspace,
    words: str,
    where: Filter | None = None,
    *,
    by_meaning: bool = False,
    threshold: float | None = None,
    offset: int = 0,
    limit: int | None = 50,
) -> Page:
    """The utterances with all the words (stemmed; "a phrase"; -excluded), by family. Shorter matches come first.
    `by_meaning` ranks every family by its cosine with the words instead, and cuts only at a `threshold`."""
    corpus = workspace.corpus()
    rows = (where or Filter()).rows(workspace, corpus)
    if by_meaning:
        if not words.strip():
            raise InputError("There is nothing to search for. Type a sentence that a customer might say.")
        space = feature_space(workspace, corpus)
        scores = space.family_vectors() @ space.text_vectors([words])[0]
        families = np.flatnonzero((corpus.per_family(rows) > 0) & (scores >= (-2 if threshold is None else threshold)))
        ranked = families[np.argsort(-scores[families], kind="stable")]
        return page_of(workspace, corpus, ranked, rows, scores, offset=offset, limit=limit)

    rows &= _keyword_index(workspace, corpus).matches(words)
    families = np.unique(corpus.family_of[rows])
    lengths = [corpus.terms[row].count(" ") for row in corpus.shown_among(rows)[families].tolist()]
    ranked = families[np.lexsort((-corpus.per_family(rows)[families], lengths))]
    return page_of(workspace, corpus, ranked, rows, offset=offset, limit=limit)


@remembered
def _keyword_index(_: Workspace, corpus: Corpus) -> KeywordIndex:
    return KeywordIndex(corpus.texts, corpus.languages)
