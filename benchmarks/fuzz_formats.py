"""Fuzz every reader: any bytes must give datasets that can be stored, or a message.

    pip install --target /tmp/atheris atheris
    PYTHONPATH=/tmp/atheris python -m benchmarks.fuzz_formats -max_total_time=60

The seeds are our own exports and a few small transcripts. A finding is saved as `crash-…` in the current folder, and
passing that file's name runs it again.
"""

import io
import json
import sys
import tempfile
import zipfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["intentry.formats", "intentry.core.cells"]):
    from intentry.formats import WRITERS, read, stream_texts, write

from intentry.core.errors import IntentryError
from intentry.core.records import Dataset, IntentInfo, Mark, Record

SUFFIXES = ["", ".csv", ".txt", ".json", ".jsonl", ".yml", ".data", ".names", ".vtt", ".xlsx", ".zip"]
NEXT_FILE = b"\n==>"
CHAT = [{"role": "user", "content": "hi"}, {"role": "assistant", "content": [{"type": "text", "text": "yes?"}]}]
CHOICE = {"type": "choices", "from_name": "turn1_user_intent", "value": {"choices": ["greet"]}}
SEEDS = [
    'sep=;\nTitle\n\ncall;speaker;text;turn\n1;agent;yes?;0\n1;caller;"a "b" c";1\n',
    "WEBVTT\n\nNOTE x\n\n00:01.000 --> 00:02.000\n<v Caller>pay &amp; go</v>\n",
    {"messages": CHAT},
    {"text": "a", "language": "en", "segments": [{"start": 0, "text": " a", "speaker": "A"}]},
    {"Participants": [{"ParticipantId": "a", "ParticipantRole": "CUSTOMER"}], "Transcript": [{"ParticipantId": "a"}]},
    {"interactionModel": {"languageModel": {"intents": [{"name": "a", "samples": ["b"]}], "types": []}}},
    [{"id": 1, "data": {"messages": CHAT}, "annotations": [{"result": [CHOICE]}]}],
    {"columns": ["text", "label"], "data": [["a", "b"]]},
    {"intents": [{"tag": "a", "patterns": ["b"]}]},
]


def unpacked(archive: Path) -> bytes:
    """A zip as plain bytes, so that mutations reach its files and not just its checksums."""
    with zipfile.ZipFile(archive) as opened:
        return b"".join(NEXT_FILE + name.encode() + b"\n" + opened.read(name) for name in opened.namelist())


def packed(data: bytes) -> bytes:
    buffer = io.BytesIO()
    files = dict(part.partition(b"\n")[::2] for part in data.split(NEXT_FILE)[1:])
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name.decode(errors="replace")[:200]), content)
    return buffer.getvalue()


def write_seeds(corpus: Path, scratch: Path) -> None:
    records = [Record("pay, now", ("pay", "now"), id=1), Record("pay", ("pay",)), Record("x", mark=Mark.OUT_OF_SCOPE)]
    intents, lists = [IntentInfo("pay", "To pay.")], {"card": {"visa": ["v"]}}
    dataset = Dataset(name="a", format="", records=records, intents=intents, value_lists=lists)
    seeds = [("", (seed if isinstance(seed, str) else json.dumps(seed)).encode()) for seed in SEEDS]
    for name, writer in WRITERS.items():
        path = scratch / f"seed{writer.suffix}"
        write(dataset, name, path)
        seeds += [(writer.suffix, path.read_bytes())]
        seeds += [(writer.suffix, unpacked(path))] if zipfile.is_zipfile(path) else []
    for number, (suffix, data) in enumerate(seeds):
        (corpus / str(number)).write_bytes(bytes([SUFFIXES.index(suffix)]) + data)


def check(data: bytes, scratch: Path) -> None:
    path = scratch / f"input{SUFFIXES[sum(data[:1]) % len(SUFFIXES)]}"
    path.write_bytes(packed(data[1:]) if data[1:].startswith(NEXT_FILE) else data[1:])
    try:
        for dataset in read(path):
            for record in dataset.records:
                stored = "".join([record.text, *record.intents, *record.columns, *record.columns.values()]).encode()
                assert b"\0" not in stored
                assert all(name.strip() == name != "" and ";" not in name for name in record.intents)
        list(stream_texts(path))
    except IntentryError:
        pass


def main() -> None:
    with tempfile.TemporaryDirectory() as corpus, tempfile.TemporaryDirectory() as scratch:
        write_seeds(Path(corpus), Path(scratch))
        inputs = [] if any(not argument.startswith("-") for argument in sys.argv[1:]) else [corpus]
        atheris.Setup([*sys.argv, "-timeout=20", *inputs], lambda data: check(data, Path(scratch)))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
