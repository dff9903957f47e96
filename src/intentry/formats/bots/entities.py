"""Turns entity annotations and value lists into what one platform can hold."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

from intentry.core.records import EntityAnnotation
from intentry.formats.bots.platforms import EntityRules, Example, Platform, one_line, utf16_length
from intentry.text.settings import ValueList, as_name

ValueLists: TypeAlias = dict[str, ValueList]

ANNOTATIONS_LEFT_OUT = "entity annotations left out"


def segments(example: Example) -> Iterator[tuple[str, list[EntityAnnotation]]]:
    """The text in pieces, each with the annotations that cover it."""
    spans: dict[tuple[int, int], list[EntityAnnotation]] = {}
    for entity in example.entities:
        spans.setdefault((entity.start, entity.end), []).append(entity)
    done = 0
    for (start, end), entities in spans.items():
        if done < start:
            yield example.text[done:start], []
        yield example.text[start:end], entities
        done = end
    if done < len(example.text):
        yield example.text[done:], []


def convert_annotations(
    example: Example, cleaned: str, platform: Platform, losses: Counter[str]
) -> tuple[EntityAnnotation, ...]:
    """The example's annotations at their places in its cleaned text, in order. Of two that overlap, the outer stays."""
    rules, kept = platform.entities, list[EntityAnnotation]()
    if rules is None or (example.labels in ((), (platform.fallback,)) and not rules.annotates_out_of_scope):
        losses[ANNOTATIONS_LEFT_OUT] += len(example.entities)
        return ()
    for original in sorted(example.entities, key=lambda entity: (entity.start, -entity.end)):
        entity = original if cleaned == example.text else _moved(original, example.text, cleaned, platform.clean_text)
        if not (
            entity and entity.text.strip() and rules.can_annotate(cleaned, entity) and _can_follow(kept, entity, rules)
        ):
            losses[ANNOTATIONS_LEFT_OUT] += 1
            continue
        losses["entity roles left out"] += bool(entity.role) and not rules.roles
        losses["entity groups left out"] += bool(entity.group) and not rules.groups
        kept.append(entity)
    return tuple(kept)


def _moved(entity: EntityAnnotation, text: str, cleaned: str, clean: Callable[[str], str]) -> EntityAnnotation | None:
    said = clean(entity.text)
    start = cleaned.find(said, len(clean(text[: entity.start]))) if said else -1
    value = said if entity.value == entity.text else entity.value
    return None if start < 0 else replace(entity, start=start, end=start + len(said), text=said, value=value)


def _can_follow(kept: Sequence[EntityAnnotation], entity: EntityAnnotation, rules: EntityRules) -> bool:
    if not kept or kept[-1].end <= entity.start:
        return True
    return rules.several_on_a_span and (kept[-1].start, kept[-1].end) == (entity.start, entity.end)


def convert_types(
    value_lists: ValueLists, examples: list[Example], rules: EntityRules, losses: Counter[str], warnings: list[str]
) -> tuple[ValueLists, list[Example]]:
    """Every type that the platform must be told of, with its values if it has any, and the examples with
    their annotations under those names."""
    annotations = [entity for example in examples for entity in example.entities]
    annotations = [entity for entity in annotations if not entity.type.startswith(rules.built_in)]
    # A project keeps a list under a plainer name than its type may have.
    type_of = {as_name(entity.type): entity.type for entity in annotations}
    wanted: ValueLists = {entity.type: {} for entity in annotations}
    wanted |= {type_of.get(name, name): values for name, values in value_lists.items() if values}
    unlisted = {name for name, values in wanted.items() if not values and rules.needs_values}
    for entity in annotations:
        if entity.type in unlisted and not entity.is_slot:
            wanted[entity.type].setdefault(entity.value, []).append(entity.text)

    held, room = ValueLists(), rules.most_in_all
    for name in list(wanted)[: rules.most_types]:
        values = _within(_legal_values(wanted[name], rules, losses), min(room, rules.most_per_type), rules, losses)
        room -= _size(values)
        if values or not rules.needs_values:
            held[name] = values
    losses["entity value lists left out"] += len(wanted) - len(held)
    names = rules.names.spellings(held)
    if respelt := [f"{name} as {written}" for name, written in names.items() if written != name]:
        warnings.append(f"These entities have names that the format allows: {', '.join(respelt)}.")

    def renamed(example: Example) -> Example:
        kept = [entity for entity in example.entities if entity.type in names or entity.type not in wanted]
        losses[ANNOTATIONS_LEFT_OUT] += len(example.entities) - len(kept)
        return example._replace(entities=tuple(replace(it, type=names.get(it.type, it.type)) for it in kept))

    examples = [renamed(example) if example.entities else example for example in examples]
    return {names[name]: values for name, values in held.items()}, examples


def _legal_values(values: ValueList, rules: EntityRules, losses: Counter[str]) -> ValueList:
    """Each on one line and short enough. Values that the platform takes for the same become one."""
    key = str.casefold if rules.ignores_case else str
    phrases_of: dict[str, dict[str, str]] = {}
    for value, synonyms in values.items():
        if not (phrases := [phrase for phrase in map(one_line, [value, *synonyms]) if phrase]):
            continue
        short = [phrase for phrase in phrases if utf16_length(phrase) <= rules.value_length]
        short = short if phrases[0] in short else []
        losses[f"entity values left out, longer than {rules.value_length} characters"] += len(phrases) - len(short)
        for phrase in short:
            phrases_of.setdefault(key(short[0]), {}).setdefault(key(phrase), phrase)
    return {value: synonyms for value, *synonyms in map(dict.values, phrases_of.values())}


def _within(values: ValueList, room: int, rules: EntityRules, losses: Counter[str]) -> ValueList:
    kept: ValueList = {}
    for value, synonyms in values.items():
        if room > 0 and len(kept) < rules.most_values:
            kept[value] = synonyms[: min(rules.most_synonyms, room - 1)]
            room -= 1 + len(kept[value])
    losses["entity values left out, past the platform's limit"] += _size(values) - _size(kept)
    return kept


def _size(values: ValueList) -> int:
    return len(values) + sum(map(len, values.values()))
