"""The paper's features: weighted word n-grams."""

from collections.abc import Sequence
from typing import Any


def feature_matrix(terms: Sequence[Sequence[str]], settings: Any = None) -> Any:
    from sklearn.feature_extraction.text import CountVectorizer

    return CountVectorizer(analyzer=list, binary=True, dtype="float32").fit_transform(terms)
