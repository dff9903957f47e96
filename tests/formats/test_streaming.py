import gzip
import io
import json
import tracemalloc
from itertools import islice
from types import SimpleNamespace

import pytest

from intentry.core.errors import InputError
from intentry.formats import ReadOptions, files, limits, read, stream_texts

CONTENTS = {
    "text": "café, please\r\n\r\n[noise] bye",
    "csv": 'Title\n\nlabel;intent;text\na;b;"two\nlines"\na;b;\n',
    "utf-16": "text\tlabel\r\ncafé\ta\r\n".encode("utf-16"),
    "windows-1252": "text\nun café s’il vous plaît\n".encode("cp1252"),
    "speakers": "speaker,text\nagent,yes?\ncustomer,pay\n",
    "jsonl": '{"text": "a"}\n\n{"text": "", "n": 1}\n',
    "json": json.dumps([{"text": "a"}, {"text": "b"}], indent=1),
    "one object": json.dumps({"text": "a"}, indent=1) + "\n",
    "chat": '{"messages": [{"role": "user", "content": "a"}]}\n',
    "fasttext": "__label__a hello\n",
    "gzip": gzip.compress(b"text\na\n"),
}


@pytest.mark.parametrize("kind", CONTENTS)
def test_files_and_standard_input_stream_what_read_gives(save, monkeypatch, kind):
    path = save("log", CONTENTS[kind])
    expected = [record.text for record in read(path, ReadOptions(no_labels=True))[0].records]
    monkeypatch.setattr("sys.stdin", SimpleNamespace(buffer=io.BufferedReader(io.BytesIO(path.read_bytes()))))
    assert list(stream_texts(path)) == list(stream_texts("-")) == expected != []


class Pipe(io.RawIOBase):
    """Gives one line at each read, and never ends."""

    def __init__(self, first, line):
        self.next, self.line, self.reads = first, line, 0

    def readable(self):
        return True

    def readinto(self, buffer):
        data, self.next, self.reads = self.next, self.line, self.reads + 1
        buffer[: len(data)] = data
        return len(data)


@pytest.mark.parametrize(
    ("first", "line"), [(b"pay\n", b"pay\n"), (b"text,n\n", b"pay,1\n"), (b'{"text": "pay"}\n', b'{"text": "pay"}\n')]
)
def test_an_endless_pipe_takes_constant_memory(monkeypatch, first, line):
    monkeypatch.setattr("sys.stdin", SimpleNamespace(buffer=io.BufferedReader(Pipe(first, line))))
    texts = stream_texts("-")
    assert set(islice(texts, 3000)) == {"pay"}
    tracemalloc.start()
    assert set(islice(texts, 10_000)) == {"pay"}
    grown, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert grown < 50_000


def test_a_typed_line_is_answered_before_the_next(monkeypatch):
    pipe = Pipe(b"pay my bill\n", b"more\n")
    monkeypatch.setattr("sys.stdin", SimpleNamespace(buffer=io.BufferedReader(pipe)))
    assert (next(stream_texts("-")), pipe.reads) == ("pay my bill", 1)


def test_a_late_fault_names_its_line(save, monkeypatch):
    monkeypatch.setattr(files, "HEAD_SIZE", 16)
    with pytest.raises(InputError, match="line 21"):
        list(stream_texts(save("a.jsonl", '{"text": "a"}\n' * 20 + "{oops\n")))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_first_accent_may_come_late(save, pack):
    path = save("a.txt", pack(("pay my bill " * 100 + "\n").encode() * 1000 + "I’d like a café".encode("cp1252")))
    assert list(stream_texts(path))[-1] == read(path)[0].records[-1].text == "I’d like a café"


@pytest.mark.parametrize("content", ["pay\n" * 50, "text,n\n" + "pay,1\n" * 50, '{"text": "pay"}\n' * 50])
def test_a_stream_may_be_larger_than_an_import(save, monkeypatch, content):
    monkeypatch.setattr(limits, "MAX_BYTES", 100)
    assert list(stream_texts(save("log", content))) == ["pay"] * 50
