"""What the intents that a run knew are called today."""

from collections import defaultdict
from collections.abc import Mapping

from intentry.model.info import ModelInfo
from intentry.model.naming import Level
from intentry.project.state import State


def names_today(state: State, intent_ids: Mapping[str, int]) -> dict[str, str]:
    """Through renames and merges. `intent_ids` has every intent of that time, by the name that it had then."""
    ids_then, names = set(intent_ids.values()), {}
    for name, intent_id in intent_ids.items():
        intent = state.intents.get(intent_id) or state.heir(name)
        if intent and intent.id != intent_id and intent.id in ids_then and not intent.was_called(name):
            names[name] = f"the earlier {name}"  # it was deleted, and another has been given its name
        else:
            names[name] = intent.name if intent else name
    return names


def answer_names_today(state: State, info: ModelInfo, intent_ids: Mapping[str, int]) -> dict[str, str]:
    """The same for what a model answers. A domain has no id, so it is followed by where all its intents have gone."""
    if info.level == Level.INTENT:
        return names_today(state, intent_ids)
    places = defaultdict(set)
    for name, domain in ({name: name for name in info.examples_per_intent} | dict(info.domains)).items():
        if intent := state.find_intent(name):
            places[domain].add(intent.domain or intent.name)
    return {domain: min(now) for domain, now in places.items() if len(now) == 1}
