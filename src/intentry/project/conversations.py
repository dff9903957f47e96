"""Which stored utterances make a conversation."""

from collections.abc import Collection

from intentry.core.records import SERVER_LOG
from intentry.discover.requests.finder import in_order
from intentry.project.source import Source
from intentry.store.utterances import StoredTurn, UtteranceTable

ALL_TURNS_SETTING = "all_turns"

_LONGEST_SILENCE = 3600  # seconds

StoredConversation = list[StoredTurn]


def stored_conversations(table: UtteranceTable, sources: Collection[Source]) -> list[StoredConversation]:
    """Each with its turns in the order said. Ids may start again in each file, so a conversation goes on only in a
    file that also held rows of the one that began it. A server's client may keep one id for a customer for ever, so
    there a long silence ends a conversation."""
    extends = {source.id: source.extends for source in sources}
    served = {source.id for source in sources if source.format == SERVER_LOG}
    known: dict[tuple[int, str], StoredConversation] = {}
    conversations: list[StoredConversation] = []
    for turn in table.turns(extends):
        if (key := (turn.source_id, turn.conversation)) not in known:
            earlier = (known.get((source, turn.conversation)) for source in extends[turn.source_id])
            known[key] = next(filter(None, earlier), [])
        if known[key] and turn.source_id in served and _silence(known[key][-1], turn) > _LONGEST_SILENCE:
            known[key] = []
        if not known[key]:
            conversations.append(known[key])
        known[key].append(turn)
    return list(map(in_order, conversations))


def _silence(earlier: StoredTurn, later: StoredTurn) -> float:
    return abs((later.said_at or 0) - (earlier.said_at or 0))
