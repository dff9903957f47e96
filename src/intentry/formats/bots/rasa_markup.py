"""How Rasa marks an entity within an example: `[Oslo](city)`, `[Oslo]{"entity": "city"}`, or a list of those."""

import json
import re
from dataclasses import replace

from intentry.core.records import EntityAnnotation
from intentry.formats.bots import entities
from intentry.formats.bots.builder import AnnotatedText, annotation
from intentry.formats.bots.platforms import Example, one_line
from intentry.formats.json_nodes import storable

_MARKED = re.compile(
    r"\[(?P<text>[^\[\]]+)\](?:\((?P<short>[^:()]+(?::[^()]+)?)\)|(?P<json>\{[^{}]+\})|\[(?P<many>\s*\{[^\[\]]*)\])"
)


def parse(written: str) -> AnnotatedText:
    text, found, done = "", [], 0
    for marked in _MARKED.finditer(written):
        text += written[done : marked.start()] + marked["text"]
        found += [described(each, text, len(text) - len(marked["text"]), len(text)) for each in _attributes(marked)]
        done = marked.end()
    return AnnotatedText(text + written[done:], found)


def described(attributes: dict[str, object], text: str, start: int, end: int) -> EntityAnnotation:
    entity_type, value, role, group = (
        "" if attributes.get(key) is None else storable(str(attributes[key]))
        for key in ("entity", "value", "role", "group")
    )
    return replace(annotation(entity_type, text, start, end, role), value=value or text[start:end], group=group)


def _attributes(marked: re.Match[str]) -> list[dict[str, object]]:
    if marked["short"]:
        entity_type, _, value = marked["short"].partition(":")
        return [{"entity": entity_type, "value": value}]
    try:
        listed = json.loads(f"[{marked['json'] or marked['many']}]")
    except ValueError:
        listed = [None]
    return [each if isinstance(each, dict) else {} for each in listed]


def clean_text(text: str) -> str:
    """Nothing can be escaped, so a space keeps a bracket that was said from being read as an annotation."""
    return re.sub(r"\](?=[({\[])", "] ", one_line(text))


def can_annotate(text: str, entity: EntityAnnotation) -> bool:
    before = text[: entity.start]
    has_brackets = "[" in entity.text or "]" in entity.text
    return not (entity.is_slot or has_brackets or before.endswith("]") or before.rfind("[") > before.rfind("]"))


def marked_up(example: Example) -> str:
    if not example.entities:
        return example.text
    return "".join(f"[{text}]{_mark(covering)}" if covering else text for text, covering in entities.segments(example))


def _mark(covering: list[EntityAnnotation]) -> str:
    first, *others = map(_attributes_of, covering)
    if others:
        return f"[{', '.join(map(_json, [first, *others]))}]"
    return f"({first['entity']})" if len(first) == 1 and re.fullmatch(r"[\w.-]+", first["entity"]) else _json(first)


def _attributes_of(entity: EntityAnnotation) -> dict[str, str]:
    value = "" if entity.value == entity.text else one_line(entity.value)
    attributes = {"entity": entity.type, "value": value, "role": one_line(entity.role), "group": one_line(entity.group)}
    return {key: said for key, said in attributes.items() if said}


def _json(attributes: dict[str, str]) -> str:
    # Rasa ends the object at its first closing bracket, even one within a string.
    inner = json.dumps(attributes, ensure_ascii=False)[1:-1]
    return "{" + re.sub(r"[\[\]{}]", lambda found: f"\\u{ord(found[0]):04x}", inner) + "}"
