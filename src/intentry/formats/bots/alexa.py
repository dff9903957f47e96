"""An Alexa skill's interaction model."""

import re

from intentry.core.records import Dataset
from intentry.formats.bots import lex
from intentry.formats.bots.builder import DatasetBuilder
from intentry.formats.files import File
from intentry.formats.options import ReadOptions


def recognises(file: File, options: ReadOptions) -> bool:
    return file.is_json and (file.documents[0].has("interactionModel") or file.documents[0].has("languageModel"))


def read(file: File, options: ReadOptions) -> Dataset:
    model = (file.json["interactionModel"] or file.json)["languageModel"]
    locale = re.search(r"(?<![A-Za-z])[a-z]{2}-[A-Z]{2}$", file.stem)
    builder = DatasetBuilder(file.name, "alexa", locale[0] if locale else "")
    for intent in model["intents"]:
        labels = [] if intent["name"].name == lex.FALLBACK else [intent["name"].name]
        if labels:
            builder.describe(labels[0])
        slots = {slot["name"].text: slot["type"].text for slot in intent["slots"]}
        builder.add((lex.with_slots(text, slots) for text in intent["samples"].texts), *labels)
    for slot_type in model["types"]:
        for entry in slot_type["values"]:
            builder.add_value(slot_type["name"].name, entry["name"]["value"].text, entry["name"]["synonyms"].texts)
    return builder.dataset()
