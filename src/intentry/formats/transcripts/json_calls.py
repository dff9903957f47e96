"""Conversations in JSON: Transcribe Call Analytics, Contact Lens, Whisper and chat logs."""

from collections import Counter
from collections.abc import Iterator

from intentry.core.records import Dataset, Record
from intentry.core.times import parse_time, usual_time_names
from intentry.formats.bots.builder import language_code
from intentry.formats.files import File
from intentry.formats.json_nodes import Node
from intentry.formats.options import ReadOptions
from intentry.formats.transcripts import speakers

_CHAT_KEYS = ("messages", "conversations", "conversation", "turns")


def is_call_analytics(file: File, options: ReadOptions) -> bool:
    return _is_amazon(file) and not is_contact_lens(file, options)


def is_contact_lens(file: File, options: ReadOptions) -> bool:
    return _is_amazon(file) and file.documents[0]["Transcript"].first.has("ParticipantId")


def read_amazon(file: File, options: ReadOptions) -> Dataset:
    turns: list[Record] = []
    events = 0
    for call in file.documents:
        roles = {each["ParticipantId"].text: each["ParticipantRole"].text for each in call["Participants"]}
        for turn in call["Transcript"]:
            if turn["ParticipantId"] and turn["ParticipantRole"]:
                roles.setdefault(turn["ParticipantId"].text, turn["ParticipantRole"].text)
        name = (call["CustomerMetadata"]["ContactId"] or call["JobName"] or call["ContactId"]).text or file.stem
        spoken = [turn for turn in call["Transcript"] if turn["Type"].text in ("", "MESSAGE")]
        events += len(call["Transcript"].value or ()) - len(spoken)
        for number, turn in enumerate(spoken):
            who = turn["ParticipantId"].text
            speaker = turn["ParticipantRole"].text or roles.get(who) or who
            text, row, time = turn["Content"].text, len(turns) + 1, _time(turn, call, options)
            turns.append(Record(text, row=row, columns=time, conversation=name, turn=number, speaker=speaker))
    format = "contact-lens" if is_contact_lens(file, options) else "call-analytics"
    dataset = speakers.transcript(file.name, format, turns, options)
    dataset.skipped += Counter({"events that are not messages": events})
    dataset.language = language_code(file.documents[0]["LanguageCode"].text)
    return dataset


def is_whisper(file: File, options: ReadOptions) -> bool:
    if not file.is_json or not (root := file.documents[0]).has("segments"):
        return False
    return root["segments"].first.has("text", "start") or (root.has("text") and root["segments"].value == [])


def read_whisper(file: File, options: ReadOptions) -> Dataset:
    turns = [
        Record(
            segment["text"].text.strip(),
            row=number + 1,
            conversation=file.stem if len(file.documents) == 1 else f"{file.stem}:{call.line}",
            turn=number,
            speaker=segment["speaker"].text or None,
        )
        for call in file.documents
        for number, segment in enumerate(call["segments"])
    ]
    dataset = speakers.transcript(file.name, "whisper", turns, options)
    dataset.language = language_code(file.documents[0]["language"].text)
    return dataset


def is_chat(file: File, options: ReadOptions) -> bool:
    if not file.is_json or options.text_column is not None:
        return False
    if len(file.documents) > 1 and _is_message(file.documents[0].first) and isinstance(file.documents[0].value, list):
        return True
    chats = (chat for document in file.documents[:20] for chat in document.items()[:20])
    return any(
        chat.has(key) and isinstance(chat[key].value, list) and _is_message(chat[key].first)
        for chat in chats
        for key in _CHAT_KEYS
    )


def read_chat(file: File, options: ReadOptions) -> Dataset:
    turns, unspoken = [], 0
    for row, chat in _chats(file):
        if isinstance(chat.value, list):
            messages, given = chat, ""
        else:
            messages = (
                next((chat[key] for key in _CHAT_KEYS if isinstance(chat[key].value, list)), None) or chat["messages"]
            )
            given = (chat["conversation_id"] or chat["dialogue_id"] or chat["id"]).text
            if not any(map(chat.has, _CHAT_KEYS)):
                raise chat["messages"].error("is missing")
        said = [
            ((each["role"] or each["from"] or each["speaker"]).text, _content(each), _time(each, chat, options))
            for each in messages
        ]
        # Instructions and tool calls are no turns of the conversation.
        spoken = [
            (who, text, time)
            for who, text, time in said
            if who not in ("system", "developer", "tool", "function") and (text or speakers.role_of(who) != "agent")
        ]
        unspoken += len(said) - len(spoken)
        turns += [
            Record(text, row=row, columns=time, conversation=given or f"{file.stem}:{row}", turn=number, speaker=who)
            for number, (who, text, time) in enumerate(spoken)
        ]
    dataset = speakers.transcript(file.name, "chat", turns, options)
    dataset.skipped += Counter({"instructions and tool calls": unspoken})
    return dataset


def _is_amazon(file: File) -> bool:
    if not file.is_json or not (call := file.documents[0]).has("Transcript"):
        return False
    return isinstance(call["Transcript"].value, list) and (
        call.has("Participants") or call["Transcript"].first.has("Content")
    )


def _time(turn: Node, call: Node, options: ReadOptions) -> dict[str, str]:
    """When the turn was said or else when its conversation began, as a column."""
    for node in (turn, call, call["metadata"] if call.has("metadata") else call):
        names = tuple(node.value) if isinstance(node.value, dict) else ()
        is_usual = options.time_column in (None, "time")
        for name in usual_time_names(names) if is_usual else [it for it in names if it == options.time_column]:
            if type(node[name].value) in (str, int, float) and parse_time(node[name].text):
                return {options.time_column or "time": node[name].text}
    return {}


def _is_message(node: Node) -> bool:
    return node.has("role") or node.has("from", "value") or node.has("speaker", "utterance")


def _chats(file: File) -> Iterator[tuple[int, Node]]:
    if len(file.documents) == 1:
        return enumerate(file.json.items(), start=1)
    return ((document.line, document) for document in file.documents)


def _content(message: Node) -> str:
    content = message["content"] or message["value"] or message["utterance"] or message["text"]
    if not isinstance(content.value, list):
        return content.text
    texts = (part if isinstance(part.value, str) else part["text"] for part in content)
    return "\n".join(filter(None, (each.text for each in texts)))
