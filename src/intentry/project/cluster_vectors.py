"""The spaces in which families are clustered and compared."""

from intentry.core.arrays import Floats, Ints
from intentry.core.neighbours import Vectors
from intentry.discover.geometry import unit_rows
from intentry.discover.semantic import meaning_and_words
from intentry.project.corpus import Corpus
from intentry.project.workspace import Workspace
from intentry.text.features import feature_matrix


def word_features(workspace: Workspace, corpus: Corpus) -> Vectors:
    """The paper's features: a sparse unit row for each family."""
    settings = workspace.text_settings().features

    def compute() -> Vectors:
        terms = [corpus.terms[row].split() for row in corpus.representatives]
        return unit_rows(feature_matrix(terms, settings).astype(float))

    return workspace.remember("word features", (corpus.key, settings), compute)


def semantic_points(workspace: Workspace, corpus: Corpus, families: Ints) -> Floats:
    terms = [corpus.terms[row].split() for row in corpus.representatives[families]]
    return meaning_and_words(workspace.family_vectors(corpus)[families], terms)
