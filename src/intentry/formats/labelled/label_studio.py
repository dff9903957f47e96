"""Label Studio's JSON: tasks with their annotations. Its flat JSON-MIN and CSV exports are ordinary tables."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from intentry.core.errors import InputError
from intentry.core.records import Dataset, Record
from intentry.formats.bots import platforms
from intentry.formats.bots.builder import labelled_record
from intentry.formats.bots.conversion import convert
from intentry.formats.export_report import ExportReport
from intentry.formats.files import File
from intentry.formats.json_nodes import Node, to_json_list
from intentry.formats.options import ReadOptions
from intentry.formats.output import write_bytes
from intentry.formats.tables import columns
from intentry.formats.transcripts import speakers

PLATFORM = replace(
    platforms.LABELLED_DATA, format="label-studio", names=platforms.NameRules(str.strip), unlabelled=True
)


def recognises(file: File, options: ReadOptions) -> bool:
    if not file.is_json:
        return False
    task = file.documents[0].first
    if not task.has("data") or not isinstance(task["data"].value, dict):
        return False
    return any(map(task.has, ("annotations", "completions", "predictions"))) or (
        isinstance(file.documents[0].value, list) and set(task.keys()) <= {"id", "data", "meta"}
    )


def read(file: File, options: ReadOptions) -> Dataset:
    tasks = [task for document in file.documents for task in document.items()]
    dataset = Dataset(name=file.name, format="label-studio", records=[])
    if not tasks:
        return dataset
    controls = list(dict.fromkeys(name for task in tasks for choices in _annotations(task) for name in choices))
    keys = list(dict.fromkeys(key for task in tasks for key in task["data"].keys()))  # noqa: SIM118
    strings = [key for key in keys if any(isinstance(task["data"][key].value, str) for task in tasks)]
    dialogues = [key for key in keys if any(_is_dialogue(task["data"][key]) for task in tasks)]
    key = _text_key(file.name, strings, dialogues, options)
    if key in dialogues:
        turns = [turn for row, task in enumerate(tasks, 1) for turn in _turns(task, key, row, controls, dataset)]
        spoken = speakers.transcript(file.name, "label-studio", turns, options)
        spoken.skipped += dataset.skipped
        return spoken
    control = _control(file.name, controls, options)
    others = [each for each in keys if each != key and all(_is_scalar(task["data"][each]) for task in tasks)]
    id_at = columns.choose(file.name, [*others, "id"], "id", options.id_column)
    for row, task in enumerate(tasks, start=1):
        record = labelled_record(task["data"][key].text, _agreed(task, control, dataset), row)
        kept = {Node(each, file.name).text: task["data"][each].text for each in others}
        external_id = None if id_at is None else [*kept.values(), task["id"].text][id_at] or None
        dataset.records.append(replace(record, columns=kept, external_id=external_id))
    return dataset


def write(dataset: Dataset, path: Path) -> ExportReport:
    conversion = convert(dataset, PLATFORM)

    def task(example: platforms.Example) -> dict[str, object]:
        result = {"type": "choices", "from_name": "intent", "to_name": "text", "value": {"choices": example.labels}}
        return {"data": {"text": example.text}, "annotations": [{"result": [result]}] if example.labels else []}

    write_bytes(path, to_json_list(map(task, conversion.examples)))
    conversion.warnings.append(
        'The labelling config needs <Text name="text" value="$text"/> and '
        '<Choices name="intent" toName="text" choice="multiple"> with a <Choice> for each intent.'
    )
    return conversion.report(path)


def _is_scalar(node: Node) -> bool:
    return not isinstance(node.value, list | dict | bool)


def _is_dialogue(node: Node) -> bool:
    first = node.first
    return isinstance(node.value, list) and (first.has("role", "content") or first.has("author", "text"))


def _text_key(file: str, strings: list[str], dialogues: list[str], options: ReadOptions) -> str:
    keys = [*strings, *dialogues]
    found = columns.choose(file, keys, "text", options.text_column)
    if found is None and len(keys) != 1 and len(dialogues) != 1:
        raise InputError(
            f"{file}: choose the text among the tasks' {columns.listed(keys)}.", options=["text_column"], choices=keys
        )
    return keys[-1] if found is None else keys[found]


def _control(file: str, controls: list[str], options: ReadOptions) -> str | None:
    """The control that holds the intents."""
    if options.no_labels or options.label is not None or not controls:
        return None
    likely = [name for name in controls if "intent" in name.lower()] or controls
    if options.label_column is None and len(likely) == 1:
        return likely[0]
    if (found := columns.choose(file, controls, "label", options.label_column)) is None:
        raise InputError(
            f"{file}: any of the controls {columns.listed(likely)} could hold the intents. Choose one, or no labels.",
            options=["label_column", "no_labels"],
            choices=controls,
        )
    return controls[found]


def _annotations(task: Node) -> Iterator[dict[str, list[str]]]:
    """Each person's choices by control. A ground truth overrules the others; predictions and drafts never count."""
    given = [
        each for each in task["annotations"] or task["completions"] if not each["was_cancelled"] and not each["skipped"]
    ]
    for annotation in [each for each in given if each["ground_truth"]] or given:
        choices: dict[str, list[str]] = {}
        for result in annotation["result"]:
            if result["type"].text in ("choices", "taxonomy"):
                leaves = [path.texts[-1] for path in result["value"]["taxonomy"] if path]
                choices.setdefault(result["from_name"].text, []).extend(result["value"]["choices"].texts + leaves)
        yield choices


def _agreed(task: Node, control: str | None, dataset: Dataset) -> list[str]:
    """The labels that everyone who answered gave."""
    answers = [choices[control] for choices in _annotations(task) if control and choices.get(control)]
    agreed = [label for label in (answers[0] if answers else ()) if all(label in answer for answer in answers)]
    if disputed := len({label for answer in answers for label in answer} - set(agreed)):
        dataset.skipped["labels on which annotators disagree"] += disputed
    return agreed


def _turns(task: Node, key: str, row: int, controls: list[str], dataset: Dataset) -> Iterator[Record]:
    """A control such as `turn2_user_intent` labels the user's second turn."""
    numbered = {
        int(found[1]): name for name in controls if (found := re.fullmatch(r"(?i)\D*(\d{1,4})_(?:user_)?intent", name))
    }
    said = 0
    for turn, message in enumerate(task["data"][key]):
        speaker = (message["role"] or message["author"]).text
        is_user = speakers.role_of(speaker) != "agent"
        said += is_user
        labels = _agreed(task, numbered.get(said), dataset) if is_user else []
        record = labelled_record((message["content"] or message["text"]).text, labels, row)
        yield replace(record, conversation=task["id"].text or str(row), turn=turn, speaker=speaker)
