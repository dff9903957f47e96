"""WebVTT captions, and the SubRip files that they grew from."""

import html
import re
from collections.abc import Iterator

from intentry.core.errors import InputError
from intentry.core.records import Dataset, Record
from intentry.formats.files import File
from intentry.formats.options import ReadOptions
from intentry.formats.transcripts import speakers

_START = re.compile(r"\s*(?:WEBVTT(?!\S)|(?:\S.*\n\s*)?[\d:,.]*:[\d,.]+ *--> *\d)")
_TIMING = re.compile(r"\d+:[\d:.,]+\s*-->\s*\d")
_BLOCK = re.compile(r"WEBVTT|NOTE(?!\S)|STYLE$|REGION$")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]*)>")
_TAG = re.compile(r"</?[A-Za-z\d][^<>]*>")
_NAMED = re.compile(r"(?:<[^<>]*>|[->\s\[])*+([^\W\d][^:：\n\]]{0,39})\]?(?::\s+|：)(.*)", re.DOTALL)


def recognises(file: File, options: ReadOptions) -> bool:
    return bool(_START.match(file.head))


def read(file: File, options: ReadOptions) -> Dataset:
    cues = list(_cues(file))
    # Some tools write "Name: text". One colon does not show that; most cues having one does, or a role for a name.
    names = [found[1] for _, cue in cues if (found := _NAMED.match(cue))]
    has_roles = len(names) > 1 and any(speakers.role_of(name) and len(name.split()) < 4 for name in names)
    named = (has_roles or len(names) > max(1, len(cues) / 2)) and "<v" not in file.text
    turns: list[Record] = []
    speaker = None
    for row, cue in cues:
        for name, text in [found.groups()] if named and (found := _NAMED.match(cue)) else _voices(cue):
            speaker = _plain(name) or speaker  # a cue with no name goes on from the one before
            turns.append(Record(_plain(text), row=row, conversation=file.stem, turn=len(turns), speaker=speaker))
    return speakers.transcript(file.name, "webvtt", turns, options)


def _cues(file: File) -> Iterator[tuple[int, str]]:
    """The line of each cue's timing, and its text: all up to the next cue, since some tools put blank lines in it."""
    cues: list[tuple[int, list[str]]] = [(0, [])]
    in_block, previous = False, ""
    for row, line in enumerate(map(str.strip, file.lines()), start=1):
        in_block = bool(line) and (in_block or (not previous and bool(_BLOCK.match(line))))
        if "-->" in line and _TIMING.match(line):
            cues.append((row, []))
            in_block = False
        elif not in_block:
            if re.match(r"[\d:.,\s]*-->", line):
                raise InputError(f"{file.name}, line {row}: a timing should read 00:01.000 --> 00:04.000. Correct it.")
            cues[-1][1].append(line)
        previous = line
    have_ids = any(cues[0][1])
    for row, lines in cues[1:]:
        said = list(filter(None, lines))
        # The next cue's identifier is a number, or stands between a blank line and its timing.
        set_apart = len(lines) > 1 and not lines[-2] and bool(lines[-1]) and (have_ids or len(said) > 1)
        if row != cues[-1][0] and said and (set_apart or (have_ids and said[-1].isdecimal())):
            said.pop()
        yield row, " ".join(said)


def _voices(cue: str) -> list[tuple[str, str]]:
    """A cue is one turn, unless several people speak in it."""
    before, *rest = _VOICE.split(cue)
    speakers, texts = rest[::2], rest[1::2]
    if len(set(speakers)) <= 1:
        return [(speakers[0] if speakers else "", cue)]
    return list(zip(speakers, [before + texts[0], *texts[1:]], strict=True))


def _plain(text: str) -> str:
    return " ".join(html.unescape(_TAG.sub("", text)).split())
