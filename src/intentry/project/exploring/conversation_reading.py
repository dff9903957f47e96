"""Reading conversations whole: both sides, with the requests and their intents."""

from dataclasses import dataclass

import numpy as np

from intentry.core.arrays import Bools
from intentry.core.shares import ShareBasis
from intentry.project.corpus import NO_CONVERSATION
from intentry.project.requests import requests_of
from intentry.project.utterances import Utterance, Utterances, both_sides
from intentry.project.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class ConversationTurn:
    text: str
    utterance: Utterance | None
    """None for the other party. Its `text` is the whole sentence, if that runs over several turns."""
    is_request: bool


@dataclass(frozen=True, kw_only=True)
class Conversation:
    name: str | None
    """Its id in its file."""
    source: str
    position: int | None
    """Among the project's conversations, from 0."""
    reasons: list[int]
    """The intents of its requests."""
    turns: list[ConversationTurn]


@dataclass(frozen=True, kw_only=True)
class ConversationEntry:
    utterance: int
    """The id of its first request, or else of its first turn."""
    position: int
    text: str
    reasons: list[int]


@dataclass(frozen=True)
class ConversationPage:
    conversations: list[ConversationEntry]
    total: int


class Conversations:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def browse(self, *, offset: int = 0, limit: int = 100) -> ConversationPage:
        """In the order imported."""
        corpus, entries = self._workspace.corpus(), []
        total, counts = int(corpus.conversation_of.max(initial=NO_CONVERSATION)) + 1, self._requests()
        for conversation in range(total)[offset:][:limit]:
            rows = corpus.turns(conversation)
            first = rows[counts[rows].argmax()]
            reasons = self._reasons(corpus.ids[rows].tolist())
            entries.append(
                ConversationEntry(
                    utterance=int(corpus.ids[first]), position=conversation, text=corpus.texts[first], reasons=reasons
                )
            )
        return ConversationPage(entries, total)

    def get(self, utterance: int) -> Conversation:
        """The one in which this utterance was said. An utterance that came without one is given alone."""
        workspace, corpus = self._workspace, self._workspace.corpus()
        rows = corpus.rows([utterance])
        if (conversation := int(corpus.conversation_of[rows[0]])) != NO_CONVERSATION:
            rows = corpus.turns(conversation)
        ids, requests = corpus.ids[rows].tolist(), corpus.ids[rows[self._requests()[rows]]]
        labelled, said = {it.id: it for it in Utterances(workspace).get(ids)}, list(both_sides(workspace, ids))
        return Conversation(
            name=next(record.conversation for _, record in said if record),
            source=workspace.state().sources[int(corpus.source_ids[rows[0]])].name,
            position=None if conversation == NO_CONVERSATION else conversation,
            reasons=self._reasons(ids),
            turns=[
                ConversationTurn(
                    text=text,
                    utterance=labelled[record.id or 0] if record else None,
                    is_request=bool(record and np.isin(record.id or 0, requests)),
                )
                for text, record in said
            ],
        )

    def share_basis(self) -> ShareBasis:
        """What the intents' shares are of, and how many turns they leave out."""
        return requests_of(self._workspace, self._workspace.corpus()).traffic.basis

    def _requests(self) -> Bools:
        return requests_of(self._workspace, self._workspace.corpus()).rows

    def _reasons(self, ids: list[int]) -> list[int]:
        labels = self._workspace.state().labels
        return list(dict.fromkeys(intent for id_ in ids for intent in sorted(labels.of(id_).intents)))
