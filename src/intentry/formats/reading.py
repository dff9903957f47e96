"""The one reader. From a path to rows: unpack it, recognise each part by its content, and apply the user's options."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from intentry.core.errors import InputError
from intentry.core.progress import note
from intentry.core.records import Dataset, Record, name_key
from intentry.core.wording import counted
from intentry.formats import limits, registry, server_log
from intentry.formats.bots import rasa
from intentry.formats.bots.builder import plain_name
from intentry.formats.files import GZIP, ZIP, File, Folder, Opener, explaining
from intentry.formats.labelled import intent_folders
from intentry.formats.options import ReadOptions
from intentry.formats.streams import open_stream
from intentry.formats.tables import columns
from intentry.formats.tables.grids import Table
from intentry.formats.tables.label_cells import split_joined_labels, split_labels
from intentry.formats.tables.layout import table_rows
from intentry.formats.timing import with_times
from intentry.formats.transcripts import speakers
from intentry.formats.transcripts.openings import keep_openings

_NOT_DATA = re.compile(r"(?i:readme)|LICEN[CS]E|COPYING|NOTICE|CHANGELOG")
_DATA_SUFFIXES = re.compile(
    r"|\.(?:csv|tsv|tab|psv|txt|text|log|jsonl?|ndjson|xls[xmb]?|ods|parquet|ya?ml|vtt|srt|zip|data|dev|test|train|valid)"
)
_TRANSCRIPTS = ("call-analytics", "contact-lens", "whisper", "webvtt")
_OTHER_THINGS = {
    rb"SQLite format 3\0": "an Intentry project or another database. Export its utterances as CSV first",
    rb"%PDF-|\{\\rtf": "a document. Save its utterances as CSV or plain text",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....(?:WAVE|WEBP)|ID3[\2-\4]|OggS\0|fLaC\0": "a picture or a sound, not text",
    rb"7z\xbc\xaf|Rar!\x1a|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd": "an archive other than zip or .gz. Unpack it first",
    rb"(?s:.{257})ustar[\0 ][0 ]": "a tar archive. Unpack it, and import the folder",
    rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype|html)": "XML or HTML. Save its table as CSV or .xlsx",
    rb"(?:\xef\xbb\xbf)?#(?:ABNF|JSGF) ": "a grammar, which describes entities and holds no utterances",
    rb"(?m)(?s:.*?)^## intent:": "in Rasa 1's Markdown. Convert it with `rasa data convert nlu`",
}


def read(path: Path | str, options: ReadOptions | None = None) -> list[Dataset]:
    """Read a file, folder, zip or .gz in any of the `READABLE` formats: a dataset for each file, sheet or bot in it.

    Rows whose text is empty are kept, with the text "". Whatever is broken or ambiguous raises `InputError`.
    """
    options = options or ReadOptions()
    with explaining(Path(path).name):
        return datasets_of(parts_of(Path(path), options), options)


def stream(path: Path | str, options: ReadOptions | None = None) -> Iterator[Record]:
    """The records that `read` lists, one at a time; "-" is standard input.

    Plain text, CSV and JSON Lines, gzipped or not, may have any size. What takes the whole file to settle is left out:
    labels, times and opening requests.
    """
    return chain.from_iterable(stream_by_file(path, options))


def stream_by_file(path: Path | str, options: ReadOptions | None = None) -> Iterator[Iterator[Record]]:
    """Like `stream`, with each file, sheet or bot apart."""
    options, path = replace(options or ReadOptions(), label=None, label_column=None, no_labels=True), Path(path)
    name = "standard input" if str(path) == "-" else str(path)

    def records(part: Dataset | Table) -> Iterator[Record]:
        with explaining(name):
            yield from _rows(part, options)[1]

    with explaining(name), ExitStack() as stack:
        # BoosTexter's rows are read by the file beside them.
        if str(path) == "-" or (path.is_file() and not path.with_suffix(".names").exists()):
            parts = Walk(options).parts(open_stream(path, options.encoding, stack))
        else:
            parts = parts_of(path, options)
        yield from map(records, parts)


def stream_texts(path: Path | str, options: ReadOptions | None = None) -> Iterator[str]:
    return (record.text for record in stream(path, options))


def parts_of(path: Path, options: ReadOptions) -> Iterator[Dataset | Table]:
    """The bots and transcripts in a path, and its tables, whose columns are still to be understood."""
    if not path.exists() and path.with_name(path.name + ".names").is_file():
        path = path.with_name(path.name + ".data")  # BoosTexter's files go by their stem
    walk = Walk(options)
    return walk.parts(walk.opener.open(path))


def datasets_of(parts: Iterable[Dataset | Table], options: ReadOptions) -> list[Dataset]:
    datasets = []
    for part in parts:
        dataset, records = _rows(part, options)
        dataset.records = limits.listed(dataset.name, records)
        speakers.attach_closings(dataset)
        if isinstance(part, Table):
            split_joined_labels(dataset)
        datasets.append(dataset)
    datasets = server_log.joined(datasets)
    if not options.no_labels and options.label is None:
        intent_folders.label_by_file_name(datasets)
    spellings: dict[str, str] = {}
    for dataset in datasets:
        _finish(dataset, options, spellings)
    datasets = _with_calls_joined(datasets)
    if options.opening_only:
        keep_openings(datasets)
    return [with_times(dataset, options) for dataset in datasets]


def _rows(part: Dataset | Table, options: ReadOptions) -> tuple[Dataset, Iterator[Record]]:
    dataset, records = table_rows(part, options) if isinstance(part, Table) else (part, part.records)
    return dataset, (
        replace(record, text="") if limits.check_utterance(dataset.name, record.row, record.text).isspace() else record
        for record in records
    )


@dataclass
class Walk:
    """Goes through folders and archives down to what a reader takes."""

    options: ReadOptions
    opener: Opener = field(init=False)
    _passed_over: list[str] = field(default_factory=list, init=False)
    _encodings: dict[str, str] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        if self.options.format is not None:
            self.options = replace(self.options, format=registry.format_named(self.options.format, registry.READABLE))
        self.opener = Opener(self.options.encoding)

    def parts(self, source: File | Folder) -> Iterator[Dataset | Table]:
        found = False
        for part in self._parts(source, depth=0):
            found = True
            yield part
        if not found:
            wanted = f"in the format {self.options.format}" if self.options.format else "that Intentry can read"
            raise InputError(
                f"{source.name} holds nothing {wanted}. Check that it is the right file or folder.",
                options=["format"] if self.options.format else [],
            )
        for encoding in dict.fromkeys(self._encodings.values()):
            names = columns.listed([name for name, its in self._encodings.items() if its == encoding], 5)
            note(f"Read {names} as {encoding}. If any letters look wrong, choose the encoding.", options=["encoding"])
        if self._passed_over:
            names = columns.listed(self._passed_over, 5)
            note(f"Passed over {counted(len(self._passed_over), 'file')} with no utterances: {names}.")

    def _reader_of(self, file: File) -> registry.Reader[File] | None:
        format = self.options.format
        if format is None:
            _refuse_other_things(file)
            shown = file.json_lines or file
            return next(reader for reader in registry.TEXT_READERS if reader.recognises(shown, self.options))
        if format == "watson" and not file.is_json:
            self.options = replace(self.options, format="watson-csv")
            return self._reader_of(file)
        return next(
            (reader for reader in (*registry.BINARY_READERS, *registry.TEXT_READERS) if format in reader.names), None
        )

    def _parts(self, source: File | Folder, depth: int) -> Iterator[Dataset | Table]:
        if depth > limits.MAX_ARCHIVE_DEPTH:
            raise InputError(f"{source.name} lies more than {limits.MAX_ARCHIVE_DEPTH} archives deep. Unpack it first.")
        if isinstance(source, Folder):
            yield from self._folder(source, depth)
            return
        reader = next((each for each in registry.BINARY_READERS if each.recognises(source, self.options)), None)
        if reader is None and source.start.startswith(GZIP):
            yield from self._parts(self.opener.gunzip(source), depth + 1)
        elif reader is None and source.start.startswith(ZIP):
            folder = self.opener.unzip(source)
            if "[Content_Types].xml" in folder.files or "mimetype" in folder.files:
                raise InputError(f"{source.name} is a document. Save its utterances as CSV or plain text.")
            yield from self._parts(folder, depth + 1)
        elif reader := reader or self._reader_of(source):
            if reader.names[0] in ("csv", "text") and source.suffix in (".yml", ".yaml") and not self.options.format:
                raise InputError(
                    f"{source.name} is YAML, but has no `nlu:` list as Rasa's training data has. "
                    "Import the file with the examples, or the bot's whole folder."
                )
            yield from self._decoded(reader.read(source, self.options), [source])

    def _folder(self, folder: Folder, depth: int) -> Iterator[Dataset | Table]:
        for reader in registry.FOLDER_READERS:
            if self.options.format in (None, *reader.names) and reader.recognises(folder, self.options):
                yield from self._decoded(reader.read(folder, self.options), folder.files.values())
                return
        for child in folder.children():
            if isinstance(child, Folder) or self._is_data(child):
                yield from self._parts(child, depth)
            elif child.suffix != ".names":
                self._passed_over.append(child.name)

    def _decoded(self, content: Dataset | list[Table], files: Iterable[File]) -> Iterator[Dataset | Table]:
        detected = {file.name: file.detected for file in files if file.detected}
        self._encodings |= detected
        for part in content if isinstance(content, list) else [content]:
            part.encoding = next(iter(detected.values()), None)
            yield part

    def _is_data(self, file: File) -> bool:
        if _NOT_DATA.fullmatch(file.stem):
            return False
        if file.suffix in (".yml", ".yaml"):
            return rasa.recognises(file, self.options)
        return bool(_DATA_SUFFIXES.fullmatch(file.suffix))


def _refuse_other_things(file: File) -> None:
    for start, what in _OTHER_THINGS.items():
        if re.match(start, file.start[:4096]):
            raise InputError(f"{file.name} is {what}.")


def _finish(dataset: Dataset, options: ReadOptions, spellings: dict[str, str]) -> None:
    """Apply the options that hold for every format, and give each intent one spelling."""
    given = split_labels(options.label) if options.label is not None else None

    def spelt(names: tuple[str, ...], row: int) -> tuple[str, ...]:
        if any(len(name) > limits.MAX_NAME_LENGTH for name in names):
            raise InputError(
                f"{dataset.name}, row {row}: a label is longer than {limits.MAX_NAME_LENGTH} characters. "
                "Check the row's quotes, or choose another column of labels.",
                options=["label_column"],
            )
        return tuple(dict.fromkeys(spellings.setdefault(name_key(name), name) for name in map(plain_name, names)))

    def finished(record: Record) -> Record:
        if options.no_labels or given:
            domain = None if options.no_labels else record.domain
            return replace(
                record, intents=spelt(given or (), record.row), refused=(), mark=None, domain=domain, suggested=()
            )
        if not record.intents and not record.refused:
            return record
        if (key := (record.intents, record.refused)) not in known:
            known[key] = spelt(record.intents, record.row), spelt(record.refused, record.row)
        intents, refused = known[key]
        return record if known[key] == key else replace(record, intents=intents, refused=refused)

    known: dict[tuple[tuple[str, ...], ...], tuple[tuple[str, ...], tuple[str, ...]]] = {}
    dataset.records = list(map(finished, dataset.records))
    described = [] if options.no_labels or given else dataset.intents
    named = {spelt((intent.name.strip(),), 1)[0]: intent for intent in reversed(described)}
    dataset.intents = [replace(intent, name=name) for name, intent in reversed(named.items())]
    dataset.feedback = [] if options.no_labels or given else dataset.feedback
    dataset.kind = options.kind or dataset.kind


def _with_calls_joined(datasets: list[Dataset]) -> list[Dataset]:
    """A folder with a transcript for each call is one source, not thousands."""
    calls = Counter(dataset.format for dataset in datasets if dataset.format in _TRANSCRIPTS)
    joined: dict[object, Dataset] = {}
    for at, dataset in enumerate(datasets):
        if calls[dataset.format] < 2:
            joined[at] = dataset
            continue
        folder, _, inner = dataset.name.partition("/")
        whole = joined.setdefault(dataset.format, replace(dataset, name=folder, records=[], skipped=Counter()))
        whole.skipped += dataset.skipped
        # Files of different subfolders may share a name, and are different calls all the same.
        place = inner[: inner.rfind("/") + 1] if dataset.format in ("whisper", "webvtt") else ""
        whole.records += [replace(each, conversation=f"{place}{each.conversation}") for each in dataset.records]
    return list(joined.values())
