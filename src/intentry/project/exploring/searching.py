"""Finding families by their words or by their meaning."""

import numpy as np

from intentry.core.errors import InputError
from intentry.project.filters import Filter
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
    """The families with all the words (stemmed; "a phrase"; -excluded), those that say least besides first.
    `by_meaning` ranks every family by its cosine with the words instead, and cuts only at a `threshold`."""
    corpus = workspace.corpus()
    rows = (where or Filter()).rows(workspace, corpus)
    if by_meaning:
        if not words.strip():
            raise InputError("There is nothing to search for. Type a sentence that a customer might say.")
        scores = workspace.family_vectors(corpus) @ workspace.text_vectors(corpus, [words])[0]
        families = np.flatnonzero((corpus.per_family(rows) > 0) & (scores >= (-2 if threshold is None else threshold)))
        ranked = families[np.argsort(-scores[families], kind="stable")]
        return page_of(workspace, corpus, ranked, scores, offset=offset, limit=limit, shown_by=corpus.shown_among(rows))

    language = workspace.text_settings().language
    rows &= workspace.remember("keywords", corpus.key, lambda: KeywordIndex(corpus.texts, language)).matches(words)
    families = np.unique(corpus.family_of[rows])
    shown_by = corpus.shown_among(rows)  # a search for "12345" should not answer with the member that says "54321"
    lengths = [corpus.terms[row].count(" ") for row in shown_by[families].tolist()]
    ranked = families[np.lexsort((-corpus.sizes[families], lengths))]
    return page_of(workspace, corpus, ranked, offset=offset, limit=limit, shown_by=shown_by)
