"""What a project gives to training, and what it keeps from it."""

import shlex
from collections.abc import Iterable
from dataclasses import replace

from intentry.core.errors import TooFewExamplesError
from intentry.core.records import Record
from intentry.model.examples import MAX_LOG, Examples
from intentry.model.naming import Level
from intentry.project.feature_space import encoder_name
from intentry.project.labelling.sample import also_refused, withheld
from intentry.project.learning.later_intents import intents_made_since
from intentry.project.proposers import DESCRIPTIONS, DETECTOR, proposer_kinds
from intentry.project.records import whole_records
from intentry.project.requests import requests_of
from intentry.project.state import State
from intentry.project.workspace import Workspace


def examples_of(
    workspace: Workspace,
    encoder: str | None,
    unlabelled: Iterable[str] = (),
    *,
    level: str = Level.INTENT,
    seed: int = 0,
    with_log: bool = True,
) -> Examples:
    corpus, state = workspace.corpus(), workspace.state()
    decided, requests, log = state.labels.decided(corpus), requests_of(workspace, corpus, state.labels), []
    records = trainable(workspace, corpus.ids[decided].tolist())
    if not any(record.intents for record in records):
        raise TooFewExamplesError(
            "There is nothing to learn from: no utterance outside the traffic sample has an intent yet. "
            + _first_labels(workspace)
        )
    if with_log:
        log = trainable(workspace, corpus.ids[requests.rows & ~decided].tolist())
    if len(log) > MAX_LOG:  # only part of it will be used, so offer the part whose vectors discovery has cached
        representatives = set(corpus.ids[corpus.shown_among(requests.rows)].tolist())
        log = [record for record in log if record.refused or record.id in representatives]
    return Examples.of(
        [also_refused(record, state.labels.of(record.id or 0).ruled_out, state.intents) for record in records] + log,
        unlabelled,
        listed_together=False,
        level=level,
        domains={intent.name: intent.domain for intent in state.intents.values() if intent.domain},
        descriptions={intent.name: intent.description for intent in state.intents.values()},
        made_since=intents_made_since(workspace, records),
        encoder=encoder or encoder_name(workspace),
        text_settings=workspace.text_settings(),
        cache=workspace.cache,
        seed=seed,
    )


def _first_labels(workspace: Workspace) -> str:
    """The shortest way to them."""
    command = f"intentry suggestions {shlex.quote(str(workspace.store.location))}"
    if imported := [name for name in proposer_kinds(workspace) if name not in (DETECTOR, DESCRIPTIONS)]:
        return f"The suggestions of {', '.join(imported)} train nothing until they are accepted: {command}"
    if workspace.state().intents:
        return f"The intents' names and descriptions can suggest labels for you to accept: {command}"
    return "Turn a few clusters into intents in the workbench (`intentry open`), or import a labelled file."


def finished_records(workspace: Workspace, examples: Examples) -> list[Record]:
    """The examples that someone finished, as a test takes them: any other intent that existed then is wrong."""
    state = workspace.state()
    among = {record.id or 0: state.labels.of(record.id or 0).among for record in examples.records}
    records = trainable(workspace, [id_ for id_, intents in among.items() if intents])
    return [also_refused(record, among[record.id or 0], state.intents) for record in records]


def intent_ids(state: State) -> dict[str, int]:
    return {intent.name: intent.id for intent in state.intents.values()}


def trainable(workspace: Workspace, ids: Iterable[int]) -> list[Record]:
    """These utterances, less the disputed ones and those that the traffic sample keeps from training."""
    state = workspace.state()
    sampled = withheld(state)
    kept = [id_ for id_ in ids if id_ not in sampled and not state.labels.of(id_).disputed]
    # A record's own domain is only that of its first intent.
    return [replace(record, domain=None) if record.domain else record for record in whole_records(workspace, kept)]
