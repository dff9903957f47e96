"""From a path to datasets."""

import csv
import gzip
import io
from pathlib import Path

from intentry.core.records import Dataset, Record
from intentry.formats.options import ReadOptions


def read(path: Path | str, options: ReadOptions | None = None) -> list[Dataset]:
    """Read a file."""
    path, options = Path(path), options or ReadOptions()
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    text = data.decode(options.encoding or "utf-8-sig")
    if ".csv" not in path.suffixes:
        lines = [Record(line, row=row) for row, line in enumerate(text.splitlines(), 1) if line.strip()]
        return [Dataset(name=path.name, format="text", records=lines)]
    records = []
    for row, cells in enumerate(csv.DictReader(io.StringIO(text, newline="")), 2):
        said = cells.pop(options.text_column or "text")
        labels = cells.pop(options.label_column or ("labels" if "labels" in cells else "intent"), "")
        intents = () if options.no_labels else tuple(filter(None, (options.label or labels).split(";")))
        records.append(Record(said, intents, domain=cells.get("domain") or None, row=row, columns=cells))
    return [Dataset(name=path.name, format="csv", records=records)]
