"""The spaces in which families are clustered and compared."""

from intentry.core.arrays import Floats, Ints
from intentry.core.neighbours import Vectors
from intentry.discover.geometry import unit_rows
from intentry.discover.semantic import meaning_and_words
from intentry.project.corpus import Corpus
from intentry.project.workspace import Workspace
from intentry.text.encoders import load_encoder
from intentry.text.features import feature_matrix
from intentry.text.ngram_vectors import NgramVectors
from intentry.text.vector_cache import cached_vectors


def word_features(workspace: Workspace, corpus: Corpus) -> Vectors:
    """The paper's features: a sparse unit row for each family."""
    settings = workspace.text_settings().features

    def compute() -> Vectors:
        terms = [corpus.terms[row].split() for row in corpus.representatives]
        return unit_rows(feature_matrix(terms, settings).astype(float))

    return workspace.remember("word features", (corpus.key, settings), compute)


def semantic_points(workspace: Workspace, corpus: Corpus, families: Ints, encoder: str | None = None) -> Floats:
    """The default method's rows for these families, by the project's encoder unless another is named."""
    rows = corpus.representatives[families]
    if encoder is None:
        vectors = workspace.family_vectors(corpus)[families]
    else:
        texts, loaded = [corpus.cleaned[row] for row in rows], load_encoder(encoder)
        vectors = cached_vectors(loaded, texts, workspace.cache) if loaded else NgramVectors(texts).encode(texts)
    return meaning_and_words(vectors, [corpus.terms[row].split() for row in rows])
