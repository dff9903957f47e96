"""A start with no labels: what the intents' names and descriptions suggest."""

from collections.abc import Collection

import numpy as np

from intentry.core.arrays import Floats, Ints
from intentry.core.errors import TooFewExamplesError
from intentry.core.neighbours import neighbour_graph
from intentry.core.progress import step
from intentry.discover.descriptions import NEIGHBOURS, described_probabilities
from intentry.discover.geometry import unit_rows
from intentry.formats.tables.columns import words_of
from intentry.model.strictness import DECIMALS
from intentry.project.feature_space import FeatureSpace, feature_space
from intentry.project.proposers import DESCRIPTIONS, keep
from intentry.project.requests import requests_of
from intentry.project.state import Intent
from intentry.project.workspace import Workspace
from intentry.store.suggestions import ProposerKind


def intent_vectors(space: FeatureSpace, intents: Collection[Intent]) -> Floats:
    """Each intent's name counts as much as its description."""
    names = [" ".join(words_of(intent.name)) or intent.name for intent in intents]
    described = [f"{it.description} {it.includes}".strip() or name for it, name in zip(intents, names, strict=True)]
    return np.asarray(unit_rows(space.text_vectors(names) + space.text_vectors(described)), np.float32)


def suggest_from_descriptions(workspace: Workspace, encoder: str | None = None) -> None:
    """The best intent for every request. Labels play no part, so a traffic sample can judge the result."""
    corpus, intents = workspace.corpus(), workspace.state().intents
    requests = requests_of(workspace, corpus)
    if not intents or not requests.rows.any():
        lacking = "utterances. Import a log" if intents else "intents. Make a few, and describe each in a sentence"
        raise TooFewExamplesError(f"There is nothing to suggest, since the project has no {lacking}.")
    space, families = feature_space(workspace, corpus, encoder), np.flatnonzero(requests.sizes)
    log = space.family_vectors(families)[families]
    with step("Suggesting intents"):
        neighbours = neighbour_graph(log, NEIGHBOURS).indices
        found = described_probabilities(log, intent_vectors(space, intents.values()), neighbours)
    best: Ints = np.array(list(intents))[found.argmax(axis=1)]
    answers = [
        {id_: round(score, DECIMALS)} for id_, score in zip(best.tolist(), found.max(axis=1).tolist(), strict=True)
    ]
    places = np.searchsorted(families, corpus.family_of[requests.rows]).tolist()
    scores = {id_: answers[at] for id_, at in zip(corpus.ids[requests.rows].tolist(), places, strict=True)}
    keep(workspace, DESCRIPTIONS, ProposerKind.DESCRIPTIONS, scores)
