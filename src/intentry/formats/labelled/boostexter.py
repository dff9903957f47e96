"""BoosTexter and icsiboost: `STEM.names` declares classes and columns; `STEM.data`, `.dev` and `.test` hold rows."""

import re
from dataclasses import replace
from pathlib import Path

from intentry.core.errors import InputError
from intentry.core.records import Dataset, IntentInfo
from intentry.formats.bots import platforms
from intentry.formats.bots.builder import intent_name, labelled_record
from intentry.formats.bots.conversion import convert
from intentry.formats.export_report import ExportReport
from intentry.formats.files import File
from intentry.formats.options import ReadOptions
from intentry.formats.output import write_bytes, write_zip
from intentry.formats.tables import columns

_ROW = re.compile(r"(?:[^,]*+,)++[\w -]*+\.\s*")


def _clean_text(text: str) -> str:
    # Nothing can be escaped: a comma ends the column, a leading "|" makes a comment, and "?" is an unknown value.
    cleaned = platforms.one_line(text.replace(",", " ")).lstrip("| ")
    return "" if cleaned == "?" else cleaned


PLATFORM = replace(
    platforms.LABELLED_DATA,
    format="boostexter",
    names=platforms.NameRules(platforms.replacing_all(r"\W")),
    clean_text=_clean_text,
)


def recognises(file: File, options: ReadOptions) -> bool:
    if file.suffix == ".names":
        return True
    if file.suffix not in (".data", ".dev", ".test"):
        return False
    lines = [line for line in file.head.split("\n") if line.strip() and not line.startswith("|")]
    return _names_file(file) is not None or (bool(lines) and all(map(_ROW.fullmatch, lines[:100])))


def read(file: File, options: ReadOptions) -> Dataset:
    names = file if file.suffix == ".names" else _names_file(file)
    classes, types = _declarations(names) if names else ([], {"text": "text"})
    dataset = Dataset(name=file.name, format="boostexter", records=[])
    if names is file:
        dataset.intents = [IntentInfo(intent_name(name)) for name in classes if name != platforms.OUT_OF_SCOPE]
        return dataset
    titles = list(types)
    texts = [at for at, title in enumerate(titles) if types[title].startswith("text")]
    if options.text_column is not None or len(texts) != 1:
        text = columns.choose(file.name, titles, "text", options.text_column)
    else:
        text = texts[0]
    if text is None:
        raise InputError(
            f"{file.name}: choose the text among {columns.listed(titles)}.", options=["text_column"], choices=titles
        )
    for row, line in _lines(file):
        *cells, last = (cell.strip() for cell in line.removesuffix(".").split(","))
        if len(cells) != len(titles):
            raise InputError(
                f"{file.name}, row {row}: there should be {len(titles)} column(s) and then the labels, as the .names "
                "file declares. A text cannot hold a comma: remove it."
            )
        record = labelled_record("" if cells[text] == "?" else cells[text], last.split(), row)
        others = {title: cell for at, (title, cell) in enumerate(zip(titles, cells, strict=True)) if at != text}
        dataset.records.append(replace(record, columns=others))
    return dataset


def write(dataset: Dataset, path: Path) -> ExportReport:
    """`path` is the stem, either of the two files, a folder for them, or a zip."""
    conversion = convert(dataset, PLATFORM)
    classes = list(dict.fromkeys(label for example in conversion.examples for label in example.labels))
    if len(classes) < 2:
        conversion.warnings.append("Boosting needs two classes or more, and there is one.")
    files = {
        ".data": "".join(f"{text}, {' '.join(labels)}.\n" for text, labels, *_ in conversion.examples).encode(),
        ".names": f"{', '.join(classes)}.\ntext: text.\n".encode(),
    }
    if path.suffix.lower() == ".zip":
        write_zip(path, {f"intents{suffix}": data for suffix, data in files.items()})
        return conversion.report(path)
    stem = path / "intents" if path.is_dir() else path.with_suffix("") if path.suffix in files else path
    paths = [stem.with_name(stem.name + suffix) for suffix in files]
    for each, data in zip(paths, files.values(), strict=True):
        write_bytes(each, data)
    return conversion.report(*paths)


def _names_file(file: File) -> File | None:
    return file.beside(f"{file.stem}.names")


def _lines(file: File) -> list[tuple[int, str]]:
    numbered = enumerate(map(str.strip, file.lines()), start=1)
    return [(row, line) for row, line in numbered if line and not line.startswith("|")]


def _declarations(names: File) -> tuple[list[str], dict[str, str]]:
    """The classes, and each column's type."""
    first, *others = [line.removesuffix(".") for _, line in _lines(names)] or [""]
    types = {title.strip(): kind.strip() for title, _, kind in (line.partition(":") for line in others)}
    if not types or not all(types.values()):
        raise InputError(
            f'{names.name} should list the classes, then a "name: type." line for each column. Correct it.'
        )
    return [name.strip() for name in first.split(",") if name.strip()], types
