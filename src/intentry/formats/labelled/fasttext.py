"""fastText's training file: an example a line, with `__label__` tokens anywhere in it."""

import re
from dataclasses import replace
from pathlib import Path

from intentry.core.records import Dataset
from intentry.formats.bots import platforms
from intentry.formats.bots.builder import labelled_record
from intentry.formats.bots.conversion import convert
from intentry.formats.export_report import ExportReport
from intentry.formats.files import File
from intentry.formats.options import ReadOptions
from intentry.formats.output import write_bytes
from intentry.formats.tables import columns

# fastText breaks tokens at ASCII white space only.
_LABEL = re.compile(r"(?<!\S)__label__(\S+)\s*", re.ASCII)
PLATFORM = replace(
    platforms.LABELLED_DATA,
    format="fasttext",
    names=platforms.NameRules(platforms.replacing_all(r"\s")),
    clean_text=lambda text: re.sub(r"(?<!\S)_(?=_label__)|(?<!\S)<(?=/s>(?!\S))", "", platforms.one_line(text)),
)


def recognises(file: File, options: ReadOptions) -> bool:
    if "__label__" not in file.head or file.is_json:
        return False
    lines = list(filter(str.strip, file.head.split("\n")))
    header = re.split(r"[,;\t]", lines[0])
    is_table = len(header) > 1 and not _LABEL.search(lines[0]) and any(map(columns.is_known, header))
    labelled = sum(bool(_LABEL.search(line)) for line in lines)
    return not is_table and (labelled >= len(lines) / 2 or bool(_LABEL.match(lines[0])))


def read(file: File, options: ReadOptions) -> Dataset:
    records = [
        labelled_record(_LABEL.sub("", line).strip(), _LABEL.findall(line), row)
        for row, line in enumerate(file.lines(), start=1)
        if line.strip()
    ]
    return Dataset(name=file.name, format="fasttext", records=records)


def write(dataset: Dataset, path: Path) -> ExportReport:
    conversion = convert(dataset, PLATFORM)
    lines = (
        "".join(f"__label__{label} " for label in labels) + f"{text}\n" for text, labels, *_ in conversion.examples
    )
    write_bytes(path, "".join(lines).encode())
    if any(len(example.labels) > 1 for example in conversion.examples):
        conversion.warnings.append(
            "Some examples have several labels. Train with -loss ova, or fastText draws one of them."
        )
    return conversion.report(path)
