"""Every format, in the order in which a file is tried against them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from intentry.core.errors import InputError
from intentry.core.records import SERVER_LOG, Dataset
from intentry.formats import server_log
from intentry.formats.bots import alexa, clu, dialogflow_cx, dialogflow_es, lex, luis, rasa, rasa_json, watson
from intentry.formats.export_report import ExportReport
from intentry.formats.files import File, Folder
from intentry.formats.labelled import boostexter, fasttext, label_studio
from intentry.formats.options import ReadOptions
from intentry.formats.tables import delimited, exports, objects, workbooks
from intentry.formats.tables.grids import Table
from intentry.formats.transcripts import json_calls, webvtt

Source = TypeVar("Source", File, Folder)


@dataclass(frozen=True)
class Reader(Generic[Source]):
    names: tuple[str, ...]
    recognises: Callable[[Source, ReadOptions], bool]
    read: Callable[[Source, ReadOptions], Dataset | list[Table]]


@dataclass(frozen=True)
class Writer:
    title: str
    suffix: str
    """With this suffix, the export is one file."""
    description: str
    write: Callable[[Dataset, Path], ExportReport]


BINARY_READERS: list[Reader[File]] = [
    Reader(("xlsx", "ods"), workbooks.is_workbook, workbooks.workbook_tables),
    Reader(("parquet",), workbooks.is_parquet, workbooks.parquet_tables),
    Reader((SERVER_LOG,), server_log.recognises, server_log.read),
]
TEXT_READERS: list[Reader[File]] = [
    Reader(("boostexter",), boostexter.recognises, boostexter.read),
    Reader(("fasttext",), fasttext.recognises, fasttext.read),
    Reader(("webvtt",), webvtt.recognises, webvtt.read),
    Reader(("alexa",), alexa.recognises, alexa.read),
    Reader(("watson",), watson.recognises, watson.read),
    Reader(("luis",), luis.recognises, luis.read),
    Reader(("rasa-json",), rasa_json.recognises, rasa_json.read),
    Reader(("clu",), clu.recognises, clu.read),
    Reader(("label-studio",), label_studio.recognises, label_studio.read),
    Reader(("call-analytics",), json_calls.is_call_analytics, json_calls.read_amazon),
    Reader(("contact-lens",), json_calls.is_contact_lens, json_calls.read_amazon),
    Reader(("whisper",), json_calls.is_whisper, json_calls.read_whisper),
    Reader(("chat",), json_calls.is_chat, json_calls.read_chat),
    Reader(("json", "jsonl"), lambda file, options: file.is_json, objects.tables),
    Reader(("rasa",), rasa.recognises, rasa.read),
    Reader(("csv", "tsv", "watson-csv"), delimited.recognises, delimited.tables),
    Reader(("text",), lambda file, options: True, delimited.plain_tables),
]
FOLDER_READERS: list[Reader[Folder]] = [
    Reader(("dialogflow-cx",), dialogflow_cx.recognises, dialogflow_cx.read),
    Reader(("dialogflow-es",), dialogflow_es.recognises, dialogflow_es.read),
    Reader(("lex",), lex.recognises, lex.read),
    Reader(("rasa",), rasa.recognises_folder, rasa.read_folder),
]
WRITERS = {
    "csv": Writer("CSV", ".csv", "Every utterance with its id, labels and columns.", exports.write_csv),
    "jsonl": Writer("JSON Lines", ".jsonl", "The same as CSV, as an object a line.", exports.write_jsonl),
    "xlsx": Writer("Excel", ".xlsx", "The same as CSV, with a sheet of the intents.", exports.write_xlsx),
    "rasa": Writer("Rasa", ".yml", "NLU training data in YAML.", rasa.write),
    "dialogflow-es": Writer("Dialogflow ES", ".zip", "An agent with intents and phrases.", dialogflow_es.write),
    "dialogflow-cx": Writer("Dialogflow CX", ".zip", "A JSON package with intents and phrases.", dialogflow_cx.write),
    "lex": Writer("Amazon Lex V2", ".zip", "A bot with intents and sample utterances.", lex.write),
    "watson": Writer("Watson Assistant", ".json", "A dialog skill with intents and examples.", watson.write),
    "watson-csv": Writer("Watson Assistant CSV", ".csv", "Examples to add to a skill.", watson.write_examples),
    "clu": Writer("Azure CLU", ".json", "A conversation project with intents and utterances.", clu.write),
    "fasttext": Writer("fastText", ".txt", "A training file with __label__ tokens.", fasttext.write),
    "boostexter": Writer("BoosTexter", ".zip", "A .names and a .data file, for icsiboost too.", boostexter.write),
    "label-studio": Writer("Label Studio", ".json", "Tasks, with labels as annotations.", label_studio.write),
}
WRITABLE = tuple(WRITERS)
TABLES = ("csv", "jsonl", "xlsx")
BOTS = ("rasa", "dialogflow-es", "dialogflow-cx", "lex", "watson", "watson-csv", "clu")
READABLE = tuple(
    sorted(
        {name for reader in (*BINARY_READERS, *TEXT_READERS) for name in reader.names}
        | {name for reader in FOLDER_READERS for name in reader.names}
    )
)
_OTHER_SPELLINGS = {
    "txt": "text",
    "excel": "xlsx",
    "xls": "xlsx",
    "vtt": "webvtt",
    "lex-v2": "lex",
    "watson-json": "watson",
    "chat-jsonl": "chat",
    "transcribe-call-analytics": "call-analytics",
    "icsiboost": "boostexter",
}


def format_named(name: str, among: tuple[str, ...]) -> str:
    key = name.strip().lower().replace("_", "-").replace(" ", "-")
    if (format := _OTHER_SPELLINGS.get(key, key)) not in among:
        raise InputError(f"There is no format {name!r} for this. Choose from {', '.join(among)}.")
    return format


def write(dataset: Dataset, format: str, path: Path | str) -> ExportReport:
    """Write a dataset in one of the `WRITABLE` formats, and report whatever the format cannot hold."""
    return WRITERS[format_named(format, WRITABLE)].write(dataset, Path(path))
