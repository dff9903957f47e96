"""Who has made suggestions, and what each has said of today's utterances and intents."""

from collections.abc import Mapping
from typing import TypeAlias

from intentry.core.errors import InputError
from intentry.project.corpus import Corpus
from intentry.project.memory import remembered
from intentry.project.state import Intent
from intentry.project.workspace import Workspace
from intentry.store.suggestions import IntentScores, ProposerKind, SuggestionTable

DETECTOR = ProposerKind.DETECTOR.value
"""The proposer of what training finds."""
DESCRIPTIONS = ProposerKind.DESCRIPTIONS.value
"""The proposer that knows only the intents' names and descriptions."""

_LONGEST_NAME = 255
_Key: TypeAlias = tuple[str, bool]
"""A proposer, and whether it is the second opinion on them."""


def add_suggestions(workspace: Workspace, proposer: str, scores: IntentScores) -> None:
    """Store some of an outside proposer's answers, in place of its earlier ones for the same utterances."""
    SuggestionTable(workspace.store.database).add(check_proposer(proposer), ProposerKind.OUTSIDE, scores)


def keep(workspace: Workspace, proposer: str, kind: ProposerKind, scores: IntentScores) -> None:
    """Store what Intentry has worked out, in place of what it worked out before."""
    if workspace.store.database.writable:
        SuggestionTable(workspace.store.database).add(proposer, kind, scores, replace=True)
    else:  # a read-only project still shows them, for as long as it is open
        _unsaved(workspace)[proposer, kind == ProposerKind.SECOND_OPINION] = scores


def check_proposer(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise InputError(f"A proposer needs a name of 1 to {_LONGEST_NAME} characters.", options=["as_suggestions"])
    if name in (DETECTOR, DESCRIPTIONS):
        raise InputError(
            f"The name {name!r} is taken by Intentry's own suggestions. Give these another name.",
            options=["as_suggestions"],
        )
    return name


def proposer_kinds(workspace: Workspace) -> dict[str, ProposerKind]:
    """In the order in which they came. One that has any of Intentry's own answers is of that kind."""
    kinds: dict[str, ProposerKind] = {}
    for _, proposer, kind in SuggestionTable(workspace.store.database).batches():
        if kind != ProposerKind.SECOND_OPINION and kinds.get(proposer) != ProposerKind.OWN_ANSWERS:
            kinds[proposer] = kind
    return kinds | {name: ProposerKind(name) for name, is_second in _unsaved(workspace) if not is_second}


def outside_proposers(workspace: Workspace) -> list[str]:
    return [name for name, kind in proposer_kinds(workspace).items() if kind == ProposerKind.OUTSIDE]


def is_audited(workspace: Workspace, proposer: str) -> bool:
    """Whether a second opinion has come since its latest suggestions."""
    kinds = [it.kind for it in SuggestionTable(workspace.store.database).batches() if it.proposer == proposer]
    return kinds[-1:] == [ProposerKind.SECOND_OPINION] or (proposer, True) in _unsaved(workspace)


def said_by(workspace: Workspace, proposer: str, *, second_opinion: bool = False) -> IntentScores:
    """Its latest answer for each utterance. The same object comes back until that changes."""
    if (key := (proposer, second_opinion)) in _unsaved(workspace):
        return _unsaved(workspace)[key]
    table = SuggestionTable(workspace.store.database)
    ids = [it.id for it in table.batches() if (it.proposer, it.kind == ProposerKind.SECOND_OPINION) == key]
    state, corpus = workspace.state(), workspace.corpus()
    read = _read(workspace, corpus, state.intents)
    if key not in read or read[key][0] != ids:
        heirs = {id_: heir.id for id_, name in table.hidden_intents().items() if (heir := state.heir(name))}
        read[key] = ids, _as_of_today(table.read(ids), corpus, heirs | {id_: id_ for id_ in state.intents})
    return read[key][1]


def _as_of_today(scores: IntentScores, corpus: Corpus, intents: Mapping[int, int]) -> IntentScores:
    """A merged intent's suggestions go to its heir. A deleted one's are dropped, and do not become "no intent"."""
    present, today = set(corpus.ids.tolist()), {}
    for id_, said in scores.items():
        highest_last = sorted(said.items(), key=lambda item: item[1] or 0)
        kept = {intents[intent]: score for intent, score in highest_last if intent in intents}
        if id_ in present and (kept or not said):
            today[id_] = kept
    return today


@remembered
def _read(
    _workspace: Workspace, _corpus: Corpus, _intents: Mapping[int, Intent]
) -> dict[_Key, tuple[list[int], IntentScores]]:
    return {}


@remembered
def _unsaved(_workspace: Workspace) -> dict[_Key, IntentScores]:
    return {}
