"""WebVTT captions, and the SubRip files that they grew from."""

import html
import re
from collections.abc import Iterator

from intentry.core.errors import InputError
from intentry.core.records import Dataset, Record
from intentry.formats.files import File
from intentry.formats.options import ReadOptions
from intentry.formats.transcripts import speakers

_START = re.compile(r"\s*(?:WEBVTT(?!\S)|\d+ *\n[\d:,.]+ --> \d)")
_TIMING = re.compile(r"\s*[\d:]+[.,]\d+\s*-->\s*\d")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]*)>")
_TAG = re.compile(r"</?[A-Za-z\d][^<>]*>")
_NAMED = re.compile(r"([^\W\d][^:\n]{0,39}): +(.*)", re.DOTALL)


def recognises(file: File, options: ReadOptions) -> bool:
    return bool(_START.match(file.head))


def read(file: File, options: ReadOptions) -> Dataset:
    cues = list(_cues(file))
    # Some tools write "Name: text". One colon does not show that; most cues having one does.
    named = sum(bool(_NAMED.match(cue)) for _, cue in cues) > max(1, len(cues) / 2) and "<v" not in file.text
    turns: list[Record] = []
    for row, cue in cues:
        for speaker, text in [found.groups()] if named and (found := _NAMED.match(cue)) else _voices(cue):
            turns.append(
                Record(_plain(text), row=row, conversation=file.stem, turn=len(turns), speaker=_plain(speaker) or None)
            )
    return speakers.transcript(file.name, "webvtt", turns, options)


def _cues(file: File) -> Iterator[tuple[int, str]]:
    """Each cue's text, and the line of its timing."""
    start, lines, in_note = 0, list[str](), False
    for row, line in enumerate([*map(str.strip, file.lines()), ""], start=1):
        is_timing = "-->" in line and not in_note and not line.startswith("NOTE ")
        if start and (is_timing or not line):
            yield start, " ".join(lines)
            start = 0
        if is_timing:
            if not _TIMING.match(line):
                raise InputError(f"{file.name}, line {row}: a timing should read 00:01.000 --> 00:04.000. Correct it.")
            start, lines = row, []
        elif start:
            lines.append(line)
        else:
            in_note = bool(line) and (in_note or line.split()[0] == "NOTE")


def _voices(cue: str) -> list[tuple[str, str]]:
    """A cue is one turn, unless several people speak in it."""
    before, *rest = _VOICE.split(cue)
    speakers, texts = rest[::2], rest[1::2]
    if len(set(speakers)) <= 1:
        return [(speakers[0] if speakers else "", cue)]
    return list(zip(speakers, [before + texts[0], *texts[1:]], strict=True))


def _plain(text: str) -> str:
    return " ".join(html.unescape(_TAG.sub("", text)).split())
