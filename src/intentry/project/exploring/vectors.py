"""The spaces in which families are clustered and compared."""

from collections.abc import Sequence

from intentry.core.arrays import Floats, Ints
from intentry.core.neighbours import Vectors
from intentry.discover.geometry import unit_rows
from intentry.discover.semantic import meaning_and_words
from intentry.discover.vocabulary import content_terms
from intentry.project.corpus import Corpus
from intentry.project.workspace import Workspace
from intentry.text.encoders.cache import cached_vectors
from intentry.text.encoders.loading import load_encoder
from intentry.text.encoders.ngrams import NgramVectors
from intentry.text.features import feature_matrix


def word_features(workspace: Workspace, corpus: Corpus) -> Vectors:
    """The paper's features: a sparse unit row for each family."""
    settings = workspace.text_settings().features

    def compute() -> Vectors:
        terms = _content(workspace, corpus, corpus.representatives)
        return unit_rows(feature_matrix(terms, settings).astype(float))

    return workspace.remember("word features", (corpus.key, settings), compute)


def semantic_points(workspace: Workspace, corpus: Corpus, families: Ints, encoder: str | None = None) -> Floats:
    """The default method's rows for these families, by the project's encoder unless another is named."""
    rows = corpus.representatives[families]
    loaded = workspace.encoder() if encoder is None else load_encoder(encoder)
    if encoder is None:
        vectors = workspace.family_vectors(corpus)[families]
    else:
        texts = [corpus.cleaned[row] for row in rows]
        vectors = cached_vectors(loaded, texts, workspace.cache) if loaded else NgramVectors(texts).encode(texts)
    # An encoder underrates function words, such as "why" and "how". Character n-grams overrate them.
    terms = [corpus.terms[row].split() for row in rows] if loaded else _content(workspace, corpus, rows)
    return meaning_and_words(vectors, terms)


def _content(workspace: Workspace, corpus: Corpus, rows: Ints) -> list[Sequence[str]]:
    settings = workspace.text_settings()
    return content_terms((corpus.tokens[row].split() for row in rows), settings.features, settings.language)
