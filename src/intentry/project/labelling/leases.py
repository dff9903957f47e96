"""Handing out items to label, so that two people are not given the same one."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from intentry.project.workspace import Workspace

LEASE_SECONDS = 15 * 60

Held: TypeAlias = Mapping[int, set[str]]
"""Utterance -> the other people who have it in hand."""


def lease(workspace: Workspace, choose: Callable[[Held], Sequence[int]]) -> list[int]:
    """Hold the utterances that `choose` picks, given those that others hold. Nobody else chooses in the meantime."""
    me = workspace.actor.author

    def among_others(holders: Held) -> Sequence[int]:
        return choose({id_: held - {me} for id_, held in holders.items() if held - {me}})

    return workspace.store.leases.take(me, LEASE_SECONDS, among_others)
