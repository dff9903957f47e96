"""The space in which a project's utterances are clustered, searched and compared."""

import threading
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from intentry.core.arrays import Bools, Floats, Ints
from intentry.core.neighbours import Vectors
from intentry.core.progress import note
from intentry.discover.geometry import unit_rows
from intentry.discover.semantic import meaning_and_words
from intentry.discover.vocabulary import content_terms
from intentry.project.corpus import Corpus
from intentry.project.memory import Memory, remembered
from intentry.project.workspace import Workspace
from intentry.text.encoders.cache import cached_vectors
from intentry.text.encoders.loading import NO_ENCODER, Encoder, default_encoder, load_encoder
from intentry.text.encoders.ngrams import NgramEncoder
from intentry.text.features import feature_matrix

_ENCODER_SETTING = "encoder"


class FeatureSpace:
    """One corpus under one encoder. Each part is worked out when it is first asked for."""

    def __init__(self, corpus: Corpus, encoder_name: str, cache: Path) -> None:
        self.corpus, self.encoder_name, self._cache = corpus, encoder_name, cache
        self.memory, self._encoding = Memory(), threading.Lock()

    @remembered
    def encoder(self) -> Encoder:
        corpus = self.corpus
        return load_encoder(self.encoder_name) or NgramEncoder([corpus.cleaned[row] for row in corpus.representatives])

    def vectors(self, rows: Iterable[int]) -> Floats:
        """A unit vector for each of these rows of the corpus."""
        return cached_vectors(self.encoder(), [self.corpus.cleaned[row] for row in rows], self._cache)

    def family_vectors(self, needed: Ints | None = None) -> Floats:
        """A row for every family. Most turns of a call are never looked at, so rows that no caller has `needed` yet
        may still be zeros."""
        vectors, known = self._known_vectors()
        wanted = np.arange(len(known)) if needed is None else needed
        if not known[wanted].all():
            with self._encoding:
                missing = np.unique(wanted[~known[wanted]])
                vectors[missing] = self.vectors(self.corpus.representatives[missing])
                known[missing] = True
        return vectors

    @remembered
    def _known_vectors(self) -> tuple[Floats, Bools]:
        shape = self.corpus.family_count, self.encoder().encode([]).shape[1]
        return np.zeros(shape, np.float32), np.zeros(shape[0], bool)

    def text_vectors(self, texts: Iterable[str]) -> Floats:
        """Vectors for typed sentences."""
        return self.encoder().encode([processed.cleaned for processed in self.corpus.preprocessor.process_all(texts)])

    @remembered
    def word_features(self) -> Vectors:
        """The workbench paper's features: a sparse unit row for each family. They need no encoder."""
        terms = self._content_terms(self.corpus.representatives)
        return unit_rows(feature_matrix(terms, self.corpus.settings.features).astype(float))

    def points(self, families: Ints | None = None) -> Floats:
        """What the default clustering sees of these families, or of all: their vectors and their words."""
        families = np.arange(self.corpus.family_count) if families is None else families
        rows, vectors = self.corpus.representatives[families], self.family_vectors(families)[families]
        # A sentence encoder underrates function words, such as "why" and "how". Character n-grams overrate them.
        if self.encoder_name == NO_ENCODER:
            return meaning_and_words(vectors, self._content_terms(rows))
        if self.corpus.settings.other_languages:  # words would pull each intent apart by language
            return meaning_and_words(vectors, [()] * len(rows))
        return meaning_and_words(vectors, [self.corpus.terms[row].split() for row in rows])

    def _content_terms(self, rows: Ints) -> list[Sequence[str]]:
        corpus = self.corpus
        tokens = (corpus.tokens[row].split() for row in rows)
        return content_terms(tokens, corpus.settings.features, corpus.languages_of(rows))


def feature_space(workspace: Workspace, corpus: Corpus, encoder: str | None = None) -> FeatureSpace:
    """By the project's encoder, unless another is named."""
    return _feature_space(workspace, corpus, encoder or encoder_name(workspace))


def encoder_name(workspace: Workspace) -> str:
    """The one that was chosen for the project, or else its language's."""
    return workspace.setting(_ENCODER_SETTING) or _default_encoder(
        workspace, workspace.text_settings().overall_language
    )


def choose_encoder(workspace: Workspace, name: str) -> None:
    loaded = load_encoder(name)
    name = loaded.name if loaded else name
    if name != workspace.setting(_ENCODER_SETTING):
        with workspace.action("encoder") as action:
            action.set(_ENCODER_SETTING, name)
            outcome = action.done(f"The project's encoder is now {name}, for later training and searches too.")
        note(outcome.summary)


@remembered
def _feature_space(workspace: Workspace, corpus: Corpus, encoder: str) -> FeatureSpace:
    return FeatureSpace(corpus, encoder, workspace.cache)


@remembered
def _default_encoder(_: Workspace, language: str) -> str:
    """Remembered, so that its note is given once."""
    return default_encoder(language)
