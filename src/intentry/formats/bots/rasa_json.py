"""The JSON in which Rasa kept its training data before YAML, and which many tools still write."""

from intentry.core.records import Dataset
from intentry.formats.bots import rasa, rasa_markup
from intentry.formats.bots.builder import AnnotatedText, DatasetBuilder, offset
from intentry.formats.files import File
from intentry.formats.options import ReadOptions


def recognises(file: File, options: ReadOptions) -> bool:
    return file.is_json and file.documents[0].has("rasa_nlu_data")


def read(file: File, options: ReadOptions) -> Dataset:
    data, builder = file.json["rasa_nlu_data"], DatasetBuilder(file.name, "rasa-json")
    for example in data["common_examples"]:
        text, intent = example["text"].text, example["intent"].text.strip()
        spans = [(it.value, offset(it["start"]), offset(it["end"])) for it in example["entities"]]
        entities = [rasa_markup.described(attributes or {}, text, start, end) for attributes, start, end in spans]
        if intent:
            builder.add([AnnotatedText(text, entities)], *([] if intent in rasa.FALLBACKS else [intent]))
        else:
            builder.skipped["examples without an intent"] += 1
    for table in data["lookup_tables"]:
        for value in table["elements"].texts if isinstance(table["elements"].value, list) else ():
            builder.add_value(table["name"].text, value)
    rasa.add_synonyms(builder, [(each["value"].text, each["synonyms"].texts) for each in data["entity_synonyms"]])
    return builder.dataset()
