"""An app, or a batch of utterances, of Azure's LUIS, which CLU has replaced."""

from intentry.core.records import Dataset
from intentry.formats.bots import clu
from intentry.formats.bots.builder import AnnotatedText, DatasetBuilder, offset
from intentry.formats.files import File
from intentry.formats.json_nodes import Node
from intentry.formats.options import ReadOptions


def recognises(file: File, options: ReadOptions) -> bool:
    if not file.is_json:
        return False
    return file.documents[0].has("luis_schema_version") or clu.is_annotated_list(file.documents[0], options, "startPos")


def read(file: File, options: ReadOptions) -> Dataset:
    root, builder = file.json, DatasetBuilder(file.name, "luis")
    prebuilt: set[str] = set()
    if not isinstance(root.value, list):
        builder.locale = root["culture"].text
        prebuilt = {entity["name"].text for entity in root["prebuiltEntities"]}
        for intent in root["intents"]:
            if intent["name"].name != clu.NONE:
                builder.describe(intent["name"].name)
        for entity in root["closedLists"]:
            for entry in entity["subLists"]:
                builder.add_value(entity["name"].name, entry["canonicalForm"].text, entry["list"].texts)
    for utterance in root if isinstance(root.value, list) else root["utterances"]:
        builder.add([_example(utterance, prebuilt)], *clu.labels_of(utterance))
    return builder.dataset()


def _example(utterance: Node, prebuilt: set[str]) -> AnnotatedText:
    text, entities, found = utterance["text"].text, [], list(utterance["entities"])
    for entity in found:
        found += entity["children"]
        name, start, last = entity["entity"].text, offset(entity["startPos"]), offset(entity["endPos"])
        entity_type = f"builtin.{name}" if name in prebuilt else name
        entities.append(clu.utf16_annotation(entity_type, text, start, last + 1, entity["role"].text))
    return AnnotatedText(text, entities)
